#include "relane/recompiler.hpp"

#include <gmock/gmock.h>

#include <random>
#include <set>
#include <thread>

#include "../../bench/textured_draw.hpp"
#include "embedding/scratch_folder.hpp"
#include "relane/images.hpp"
#include "relane/relane.h"

namespace relane::test {
namespace {

using bench::TexturedDraw;

RecompilerOptions options_aligned_to_64() {
  Host host{.buffer_offset_alignment = 64};
  host.features.add(Feature::RobustBuffers);
  return {.hosts = {host, host, host}};
}

class Front : public ScratchFolder {
 protected:
  PreparedDraw prepare(DrawContext& with) const {
    auto prepared = with.prepare(CommandKind::Draw, guest.registers(), guest);
    if (!prepared) throw std::runtime_error(describe(prepared.error()));
    return *std::move(prepared);
  }
  const Pipeline& pipeline() { return *prepare(context).pipeline; }

  TexturedDraw guest;
  Recompiler recompiler{options_aligned_to_64()};
  DrawContext context{recompiler};
};

TEST_F(Front, GivesWhatThePerShaderCallsGive) {
  const PreparedDraw prepared = prepare(context);
  const GuestProgram found =
      find_program(Arch::Ps4, CommandKind::Draw, guest.registers(), guest).value();
  const Host host = options_aligned_to_64().hosts.graphics;
  const Program program = analyse_program(found.parts, {.features = host.features}).value();
  std::vector<VariantKey> keys;
  std::vector<EmitOptions> options;
  for (const Analysis& analysis : program.shaders) {
    Resolution resolution(analysis, host);
    resolve(found.draws[analysis.part()], guest, resolution);
    options.push_back({.host = host, .layout = prepared.pipeline->stages[keys.size()].layout});
    keys.push_back(resolution.key());
  }
  const std::vector<Module> modules = emit_program(program.shaders, keys, options).value();
  ASSERT_EQ(prepared.pipeline->stages.size(), 2U);
  for (size_t i = 0; i < 2; ++i)
    EXPECT_EQ(prepared.pipeline->stages[i].module.spirv, modules[i].spirv);
  EXPECT_EQ(prepared.pipeline->identity, found.identity);
}

TEST_F(Front, StateThatIsNotReadMakesNoNewPipeline) {
  const Pipeline& first = pipeline();
  guest.set(Register::CbBlend0Control, 0x4504'0504);
  guest.set(Register::DbDepthControl, 0x76);
  guest.set(Register::PaSuScModeCntl, 2);
  guest.set(Register::CbColor0Info, 12 << 2 | 1 << 13);
  guest.set(spi_ps_input_cntl(5), 0x405);
  guest.set(Register::PaClVportXscale, 0x4400'0000);
  guest.set(Register::ComputePgmRsrc2, 99);
  EXPECT_EQ(&pipeline(), &first);
  guest.set(spi_ps_input_cntl(0), 0x20);
  EXPECT_NE(pipeline().stages[1].hash, first.stages[1].hash);
  EXPECT_EQ(pipeline().stages[0].hash, first.stages[0].hash);
  guest.set(spi_ps_input_cntl(0), 0);
  EXPECT_EQ(&pipeline(), &first);
}

TEST_F(Front, AnIndirectDrawHasAPipelineOfItsOwn) {
  const auto drawn_by = [&](const Draw& command) {
    return context.prepare(CommandKind::Draw, guest.registers(), guest, command).value().pipeline;
  };
  const Draw command{.indirect_address = 0x100, .start_instance_location = 0x4e};
  const Pipeline* const direct = drawn_by({});
  const Pipeline* const indirect = drawn_by(command);
  EXPECT_NE(indirect->stages[0].hash, direct->stages[0].hash);
  EXPECT_EQ(indirect->stages[1].hash, direct->stages[1].hash);
  EXPECT_FALSE(indirect->program.needs_arguments);
  EXPECT_EQ(drawn_by({.indirect_address = 0x200, .start_instance_location = 0x4e}), indirect);
  EXPECT_NE(drawn_by({.indirect_address = 0x100, .start_instance_location = 0x4f}), indirect);
  EXPECT_EQ(drawn_by({}), direct);

  const GuestProgram found =
      find_program(Arch::Ps4, CommandKind::Draw, guest.registers(), guest, command).value();
  EXPECT_EQ(found.identity, indirect->identity);
  EXPECT_FALSE(analyse_program(found.parts).value().needs_arguments);
}

TEST_F(Front, PartlyFilledWorkgroupsOfAnySizeShareAPipeline) {
  // buffer_store_dword v0, off, s[0:3], 0
  guest.write(0xe000, std::array{0xe070'0000U, 0x8000'0000U, 0xbf81'0000U});
  guest.set(Register{0x2e0c}, 0xe0);
  guest.set(Register::ComputePgmRsrc2, 4 << 1);
  guest.set(Register::ComputeNumThreadY, 1);
  guest.set(Register::ComputeNumThreadZ, 1);
  for (const u32 initiator : {0x3, 0x21}) {
    guest.set(Register::ComputeDispatchInitiator, initiator);
    std::set<const Pipeline*> pipelines;
    std::set<std::vector<u32>> constants;
    for (const u32 threads : {5, 9}) {
      guest.set(Register::ComputeNumThreadX, threads << 16 | 64);
      const Draw command{.dimensions = {threads, 1, 1}};
      const PreparedDraw prepared =
          context.prepare(CommandKind::Dispatch, guest.registers(), guest, command).value();
      pipelines.insert(prepared.pipeline);
      const std::span<const u32> words = prepared.resolutions[0].constants();
      constants.emplace(words.begin(), words.end());
    }
    EXPECT_EQ(pipelines.size(), 1U);
    EXPECT_EQ(constants.size(), 2U);
  }
}

TEST_F(Front, NoticesChangedCodeAndFindsMovedCode) {
  for (const bool tracks_writes : {true, false}) {
    guest = TexturedDraw();
    guest.tracks_writes = tracks_writes;
    DrawContext own(recompiler);
    const Pipeline* const first = prepare(own).pipeline;
    std::array<u32, 1024> code{};
    guest.read(TexturedDraw::kPixelCode, std::as_writable_bytes(std::span(code)));
    code.back() = 0xdead;
    guest.write(0xe000, code);
    guest.set(Register{0x2c08}, 0xe0);
    EXPECT_EQ(prepare(own).pipeline, first);
    EXPECT_EQ(prepare(own).pipeline, first);
    // The second coordinate is taken from z.
    guest.write(0xe000 + 12, std::array{0xc80c'0200U, 0xc80d'0201U});
    EXPECT_NE(prepare(own).pipeline->identity, first->identity);
  }
}

TEST_F(Front, PlacesSizesAndNullTexturesGiveTwoKeys) {
  std::mt19937 random(1);
  std::array<std::set<std::vector<u32>>, 2> keys;
  for (u32 draw = 0; draw < 20'000; ++draw) {
    const PreparedDraw prepared = prepare(context);
    for (size_t i = 0; i < keys.size(); ++i) keys[i].insert(prepared.resolutions[i].key().words);
    for (u32 i = 0; i < TexturedDraw::kBufferCount; ++i)
      guest.set_buffer(i, 4 * (random() % 0x1000'0000), random() % 8 != 0 ? random() % 5000 : 0);
    for (u32 i = 0; i < TexturedDraw::kImageCount; ++i)
      guest.set_image(TexturedDraw::kImages + 32 * i, random() % 4 != 0 ? TexturedDraw::kData : 0);
  }
  EXPECT_EQ(keys[0].size(), 2U);
  EXPECT_EQ(keys[1].size(), 2U);
}

TEST_F(Front, AMissIsReportedOnceAndCompiledAnywhere) {
  DrawContext reporting(recompiler, OnMiss::Report);
  EXPECT_TRUE(prepare(reporting).miss);
  const PreparedDraw missed = prepare(reporting);
  if (!missed.miss) FAIL() << "a miss that was dropped must be reported again";
  EXPECT_EQ(missed.pipeline, nullptr);
  EXPECT_FALSE(prepare(reporting).miss);
  const Pipeline* compiled = nullptr;
  const auto before_use = [&](const Pipeline&) { EXPECT_EQ(prepare(reporting).pipeline, nullptr); };
  std::thread([&, miss = *missed.miss] {
    compiled = recompiler.compile(miss, before_use).value();
  }).join();
  EXPECT_NE(compiled, nullptr);
  EXPECT_EQ(prepare(reporting).pipeline, compiled);
}

TEST_F(Front, TheGenericPipelineStandsInForAnyBuffers) {
  const Pipeline* const generic =
      recompiler.compile_generic(CommandKind::Draw, guest.registers(), guest).value();
  EXPECT_TRUE(generic->is_generic);
  DrawContext hurried(recompiler, OnMiss::UseGeneric);
  guest.write(TexturedDraw::kBuffers, std::array{0x1'0001U, 0x8007'0000U, 9U, 0x5'0204U});
  const PreparedDraw prepared = prepare(hurried);
  EXPECT_EQ(prepared.pipeline, generic);
  if (!prepared.miss) FAIL() << "the draw's own pipeline must be reported";
  const Pipeline* const own = recompiler.compile(*prepared.miss).value();
  EXPECT_FALSE(own->is_generic);
  EXPECT_EQ(prepare(hurried).pipeline, own);
}

TEST_F(Front, WhatWasSavedCompilesAtBootWithoutGuestMemory) {
  const u64 snug = pipeline().hash;
  guest.set_buffer(0, TexturedDraw::kData + 4, 9);
  const u64 loose = pipeline().hash;
  ASSERT_TRUE(recompiler.save(folder / "cache"));
  EXPECT_LT(std::filesystem::file_size(folder / "cache"), 4096U);

  Recompiler later(options_aligned_to_64(), ShaderCache::load(folder / "cache").value());
  std::vector<u64> hashes;
  for (const Miss& miss : later.stored()) hashes.push_back(later.compile(miss).value()->hash);
  EXPECT_THAT(hashes, testing::UnorderedElementsAre(snug, loose));
  DrawContext reporting(later, OnMiss::Report);
  EXPECT_EQ(prepare(reporting).pipeline->hash, loose);
  EXPECT_THAT(ShaderCache::load(folder / "cache")->ids(), testing::IsEmpty());
}

TEST_F(Front, ThreadsShareOnePipeline) {
  std::array<const Pipeline*, 4> seen{};
  std::vector<std::thread> threads;
  threads.reserve(seen.size());
  for (const Pipeline*& each : seen) {
    threads.emplace_back([this, &each] {
      const TexturedDraw own;
      each = DrawContext(recompiler).prepare(CommandKind::Draw, own.registers(), own)->pipeline;
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_THAT(seen, testing::Each(&pipeline()));
}

TEST_F(Front, AnUnchangedTableIsNotWalked) {
  for (const bool tracks_writes : {true, false}) {
    guest = TexturedDraw(true);
    guest.tracks_writes = tracks_writes;
    DrawContext own(recompiler);
    const u64 first = prepare(own).resolutions[1].table_version();
    guest.set_image(TexturedDraw::kImages, TexturedDraw::kData + 0x500);
    guest.bytes_read = 0;
    EXPECT_EQ(prepare(own).resolutions[1].table_version(), first);
    EXPECT_EQ(guest.bytes_read < 4096, tracks_writes);

    guest.set_image(TexturedDraw::kTable + 32 * 1023, 0xf'0000);
    const PreparedDraw changed = prepare(own);
    EXPECT_NE(changed.resolutions[1].table_version(), first);
    const Binding& array =
        std::ranges::max(changed.pipeline->stages[1].module.bindings, {}, &Binding::count);
    EXPECT_EQ(describe_image(changed.resolutions[1], array, 1023).address, 0xf'0000U);
  }
}

TEST_F(Front, InterleavedAttributesShareOneBinding) {
  const size_t apart = pipeline().stages[0].module.bindings.size();
  for (u32 i = 0; i < 3; ++i)
    guest.write(TexturedDraw::kBuffers + 16 * i,
                std::array{0x1'0020U - 16 * i, 48U << 16, 10U, 0x7'7facU});
  const PreparedDraw prepared = prepare(context);
  EXPECT_EQ(prepared.pipeline->stages[0].module.bindings.size(), apart - 2);
  const Resolution& vertex = prepared.resolutions[0];
  const BufferInfo last = vertex.describe_buffer(2);
  EXPECT_EQ(last.bound_with, 0U);
  EXPECT_EQ(last.range.size, 480U);
  EXPECT_TRUE(last.read && last.formatted && last.indexed && !last.written);
  EXPECT_EQ(vertex.buffers()[0].address, 0x1'0000U);
  EXPECT_GE(vertex.buffers()[0].size, 480U);
}

TEST_F(Front, BadStateIsAnErrorThatNamesItsPart) {
  guest.set(Register{0x2c08}, 0x4000);
  const auto unmapped = context.prepare(CommandKind::Draw, guest.registers(), guest);
  ASSERT_FALSE(unmapped);
  EXPECT_THAT(unmapped.error().message, testing::HasSubstr("0x400000 is not mapped"));
  EXPECT_EQ(unmapped.error().part, 1U);
  EXPECT_FALSE(context.prepare(CommandKind::Dispatch, guest.registers(), guest));
}

TEST_F(Front, TheCApiGivesTheSamePipeline) {
  relane_target target;
  relane_target_init(&target, sizeof target);
  target.buffer_offset_alignment = 64;
  target.features |= relane_feature("robust-buffers");
  const RegisterFile file = guest.registers();
  const auto read = [](void* from, u64 address, void* out, size_t size) {
    return static_cast<u32>(
        static_cast<TexturedDraw*>(from)->read(address, {static_cast<std::byte*>(out), size}));
  };
  const relane_guest state{.struct_size = sizeof state,
                           .banks = {file.sh.data(), file.context.data(), file.uconfig.data()},
                           .bank_sizes = {file.sh.size(), file.context.size(), file.uconfig.size()},
                           .memory = {read, &guest}};
  relane_recompiler* shared = nullptr;
  relane_context* own = nullptr;
  const relane_pipeline* made = nullptr;
  relane_miss* miss = nullptr;
  ASSERT_EQ(
      relane_recompiler_create(RELANE_PS4, 0, &target, nullptr, nullptr, nullptr, &shared, nullptr),
      RELANE_OK);
  ASSERT_EQ(relane_context_create(shared, RELANE_MISS_REPORT, &own, nullptr), RELANE_OK);
  ASSERT_EQ(relane_context_prepare(own, RELANE_DRAW, &state, nullptr, &made, &miss, nullptr),
            RELANE_OK);
  EXPECT_EQ(made, nullptr);
  ASSERT_EQ(relane_recompiler_compile(shared, miss, nullptr, nullptr, nullptr, nullptr), RELANE_OK);
  relane_miss_destroy(miss);
  ASSERT_EQ(relane_context_prepare(own, RELANE_DRAW, &state, nullptr, &made, nullptr, nullptr),
            RELANE_OK);
  EXPECT_EQ(relane_pipeline_hash(made), pipeline().hash);
  relane_stage stage{.struct_size = sizeof stage};
  ASSERT_TRUE(relane_pipeline_stage(made, 1, &stage));
  EXPECT_EQ(stage.set, 1U);
  relane_buffer_info buffer{.struct_size = sizeof buffer};
  ASSERT_TRUE(relane_resolution_describe_buffer(relane_context_resolution(own, 1), 1, &buffer));
  EXPECT_EQ(buffer.range.address, TexturedDraw::kData + 0x5000);
  relane_context_destroy(own);
  relane_recompiler_destroy(shared);
}

}  // namespace
}  // namespace relane::test
