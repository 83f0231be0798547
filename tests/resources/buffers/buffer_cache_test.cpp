// What a caller's buffer cache is told, and the modules that let it bind less.
#include <gmock/gmock.h>

#include "harness/assemble.hpp"
#include "harness/device.hpp"
#include "relane/relane.hpp"
#include "resources/buffers/memory_run.hpp"

namespace relane::test {
namespace {

using testing::FieldsAre;

/// Stores through a V# of 64 records of 16 bytes that has no bounds check.
MemoryRun unchecked_store(u32 first_record) {
  return {.target = {Arch::Gfx1030, 32},
          .code = fmt::format("s_or_b32 s1, s1, 16 << 16\ns_mov_b32 s2, 64\n"
                              "s_mov_b32 s3, 0x21016fac\nv_add_nc_u32 v1, {}, v0\n"
                              "buffer_store_dword v1, v1, s[0:3], 0 idxen",
                              first_record)};
}

TEST(BufferCache, AnUncheckedBufferHasItsOwnRangeAndReportsAWritePastIt) {
  const runner::Job job = unchecked_store(0).job();
  Resolution resolution(analyse(job.shaders[0].shader()).value(), {});
  resolve({.user_data = job.shaders[0].user_data}, job.memory, resolution);
  const BufferInfo info = resolution.describe_buffer(0);
  EXPECT_THAT(info.written_range, FieldsAre(MemoryRun::kAddress, 1024));
  EXPECT_TRUE(info.unchecked && info.written && !info.read);

  for (const bool generic : {false, true}) {
    const auto notes = [&](u32 first_record) {
      runner::Job run = unchecked_store(first_record).job();
      return runner::run_on_vulkan(device(), run, {.compile = {.generic = generic}}).value().notes;
    };
    EXPECT_THAT(notes(56), testing::IsEmpty());
    EXPECT_THAT(notes(57), testing::ElementsAre(FieldsAre(FaultKind::WritePastBuffer, testing::_,
                                                          MemoryRun::kAddress + 1024)));
  }
  EXPECT_EQ(unchecked_store(57).run()[256], 64U);
}

TEST(BufferCache, AStoreAtAFixedOffsetWritesNoFurther) {
  const runner::Job job = MemoryRun{.code = "buffer_store_dword v0, off, s[0:3], 0 offset:8"}.job();
  Resolution resolution(analyse(job.shaders[0].shader()).value(), {});
  resolve({.user_data = job.shaders[0].user_data}, job.memory, resolution);
  EXPECT_THAT(resolution.describe_buffer(0).range, FieldsAre(MemoryRun::kAddress, 65536));
  EXPECT_THAT(resolution.describe_buffer(0).written_range, FieldsAre(MemoryRun::kAddress, 12));
}

TEST(BufferCache, IsToldWhatToFlush) {
  struct Flushable final : GuestMemory {
    ReadStatus read(u64 /*address*/, std::span<std::byte> out) const noexcept override {
      std::ranges::fill(out, std::byte{0});
      return status;
    }
    ReadStatus status = ReadStatus::GpuOwned;
  } memory;
  const runner::Job job = MemoryRun{.code =
                                        "s_load_dwordx4 s[8:11], s[0:1], 4\n"
                                        "buffer_store_dword v0, v0, s[8:11], 0 offen"}
                              .job();
  Resolution resolution(analyse(job.shaders[0].shader()).value(), {});
  resolve({.user_data = job.shaders[0].user_data}, memory, resolution);
  const VariantKey left_to_the_shader = resolution.key();
  EXPECT_THAT(resolution.gpu_owned(),
              testing::ElementsAre(FieldsAre(MemoryRun::kAddress + 16, 16)));
  memory.status = ReadStatus::Ok;
  resolve({.user_data = job.shaders[0].user_data}, memory, resolution);
  EXPECT_THAT(resolution.gpu_owned(), testing::IsEmpty());
  EXPECT_NE(resolution.key(), left_to_the_shader);
}

TEST(BufferCache, InterleavedAttributesKeepTheirOwnBoundsInOneBinding) {
  MemoryRun run{.code = R"(
    s_add_u32 s8, s0, 0x108
    s_or_b32 s9, s1, 12 << 16
    s_mov_b32 s10, 6
    s_mov_b32 s11, s3
    s_add_u32 s12, s0, 0xfc + 4
    s_mov_b32 s13, s9
    s_mov_b32 s14, 7
    s_mov_b32 s15, s3
    buffer_load_format_x v2, v0, s[8:11], 0 idxen
    buffer_load_format_x v3, v0, s[12:15], 0 idxen
    v_lshlrev_b32 v1, 3, v0
    s_waitcnt vmcnt(0)
    buffer_store_dwordx2 v[2:3], v1, s[0:3], 0 offen)"};
  for (u32 i = 0; i < 32; ++i) run.memory[0x40 + i] = 0x4000'0000 + i;
  const std::vector<u32> after = run.run({{}, bare_host(), {.generic = true}});
  EXPECT_THAT(std::span(after).subspan(10, 6),
              testing::ElementsAre(0x4000'0011, 0x4000'000f, 0, 0x4000'0012, 0, 0));
  const runner::Job job = run.job();
  Resolution resolution(analyse(job.shaders[0].shader()).value(), {});
  resolve({.user_data = job.shaders[0].user_data}, job.memory, resolution);
  EXPECT_EQ(resolution.describe_buffer(1).bound_with, 0U);
}

}  // namespace
}  // namespace relane::test
