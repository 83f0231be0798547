// What `resolve` promises an emulator, through the public API alone.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <spirv-tools/libspirv.hpp>

#include "harness/assemble.hpp"
#include "interp/address_space.hpp"
#include "relane/relane.hpp"
#include "resources/buffers/memory_run.hpp"

namespace relane::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

constexpr u32 kRoot = 0x1000;
constexpr u32 kTable = 0x1100;
constexpr u32 kRawBuffer = 0x3101'6fac;

/// Copies a scaled dword between two buffers that are two tables away.
constexpr std::string_view kTwoLevels = R"(
  s_load_dwordx2 s[4:5], s[0:1], 8
  s_load_dwordx4 s[8:11], s[4:5], 0
  s_load_dwordx4 s[12:15], s[4:5], 16
  s_load_dword s6, s[4:5], 32
  v_lshlrev_b32 v1, 2, v0
  buffer_load_dword v2, v1, s[8:11], 0 offen
  s_load_dwordx4 s[16:19], s[4:5], 0
  buffer_load_dword v3, v1, s[16:19], 0 offen offset:256
  v_mad_u32_u24 v2, v2, s6, v3
  buffer_store_dword v2, v1, s[12:15], 0 offen
  s_endpgm)";

Analysis analysis_of(std::string_view text) {
  const std::vector<std::byte> code = assemble(text, Arch::Gfx1030, 32);
  return analyse({.arch = Arch::Gfx1030, .wave_size = 32, .code = code, .user_sgpr_count = 4})
      .value();
}

class Resolve : public testing::Test {
 protected:
  Resolve() {
    EXPECT_TRUE(memory_.map(kRoot, std::vector<std::byte>(0x200)));
    put(kRoot + 8, {kTable, 0});
    put(kTable, {0x20000, 1, 512, kRawBuffer, 0x30000, 0, 256, kRawBuffer, 77});
  }

  void put(u64 address, const std::vector<u32>& dwords) {
    memory_.store(address, std::as_bytes(std::span(dwords)));
  }

  VariantKey draw(std::vector<u32> user_data = {kRoot, 0}) {
    resolve({.user_data = user_data}, memory_, resolution_);
    return resolution_.key();
  }

  interp::AddressSpace memory_;
  Host host_{.buffer_offset_alignment = 64};
  Analysis analysis_ = analysis_of(kTwoLevels);
  Resolution resolution_{analysis_, host_};
};

TEST_F(Resolve, FindsBuffersAndConstantsBehindTables) {
  EXPECT_EQ(draw(), analysis_.default_key());
  EXPECT_THAT(resolution_.buffers(),
              ElementsAre(FieldsAre(0x1'0002'0000, 512), FieldsAre(0x30000, 256)));
  EXPECT_EQ(resolution_.constants()[0], 77U);
}

TEST_F(Resolve, TheModuleKeepsToTheCallersLayout) {
  const Layout layout{.set = 2, .first_binding = 5, .push_constant_offset = 64};
  const Module module = emit(analysis_, draw(), {.host = host_, .layout = layout}).value();
  EXPECT_EQ(module.push_constant_bytes, 4U);
  ASSERT_EQ(module.bindings.size(), 2U);
  for (u32 i = 0; i < 2; ++i) {
    const Binding& binding = module.bindings[i];
    EXPECT_THAT(
        std::tuple(binding.kind, binding.binding, binding.index, binding.read, binding.written),
        FieldsAre(BindingKind::StorageBuffer, 5 + i, i, i == 0, i == 1));
  }
  std::string text;
  spvtools::SpirvTools(SPV_ENV_VULKAN_1_2).Disassemble(module.spirv, &text);
  for (const char* expected : {"DescriptorSet 2", "Binding 6", "Offset 64"})
    EXPECT_THAT(text, testing::HasSubstr(expected));
}

TEST_F(Resolve, WithoutPushConstantsTheyGetABinding) {
  const Module module = emit(analysis_, draw(), {.layout = {.push_constant_bytes = 0}}).value();
  EXPECT_EQ(module.push_constant_bytes, 0U);
  EXPECT_EQ(std::ranges::count(module.bindings, BindingKind::Constants, &Binding::kind), 1);
}

TEST_F(Resolve, IndexedConstantsAreUniformOnlyIfTheHostEndsThemExactly) {
  const auto kind_for = [&](u32 bytes, const std::string& modifier, u32 granularity = 16) {
    const Analysis analysis =
        analysis_of("s_buffer_load_dword s8, s[0:3], s4 " + modifier +
                    "\nv_mov_b32 v1, s8\nglobal_store_dword v0, v1, s[0:1]\ns_endpgm");
    Host host{.uniform_bounds_granularity = granularity};
    host.features.add(Feature::RobustBuffers);
    Resolution resolution(analysis, host);
    resolve({.user_data = std::array{0x20000U, 0U, bytes, kRawBuffer}}, memory_, resolution);
    return emit(analysis, resolution.key(), {.host = host}).value().bindings.at(0).kind;
  };
  EXPECT_EQ(kind_for(192, ""), BindingKind::UniformBuffer);
  EXPECT_EQ(kind_for(180, ""), BindingKind::StorageBuffer);
  EXPECT_EQ(kind_for(176, "", 64), BindingKind::StorageBuffer);
  EXPECT_EQ(kind_for(1U << 16, ""), BindingKind::StorageBuffer);
  EXPECT_EQ(kind_for(192, "glc"), BindingKind::StorageBuffer);
}

TEST_F(Resolve, TheKeyIgnoresWhatDoesNotChangeTheCode) {
  const VariantKey first = draw();
  put(kTable, {0x5000'0040, 2 | 16U << 16, 4, 0x3104'd204, 0x70000, 0, 4096, kRawBuffer, 78});
  EXPECT_EQ(draw(), first);
  EXPECT_EQ(hash(resolution_.key()), hash(first));
}

TEST_F(Resolve, AMisalignedBaseIsBoundFromBelow) {
  const VariantKey aligned = draw();
  put(kTable, {0x20014});
  const VariantKey misaligned = draw();
  EXPECT_NE(misaligned, aligned);
  EXPECT_EQ(resolution_.buffers()[0].address, 0x1'0002'0000U);
  EXPECT_GE(resolution_.buffers()[0].size, 0x14U + 512);
  put(kTable, {0x2002c});
  EXPECT_EQ(draw(), misaligned);
}

TEST_F(Resolve, BuffersThatOverlapAreAVariant) {
  const VariantKey apart = draw();
  put(kTable + 16, {0x20100, 1});
  EXPECT_NE(draw(), apart);
}

TEST_F(Resolve, NullAndGarbageDescriptorsStillGiveValidModules) {
  const spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_2);
  EXPECT_TRUE(tools.Validate(emit(analysis_, draw({})).value().spirv));
  EXPECT_THAT(resolution_.buffers(), testing::Each(FieldsAre(0, 0)));

  const std::vector<u32> garbage = scrambled_dwords(512);
  for (auto words = garbage.begin(); words != garbage.end(); words += 8) {
    put(kTable, {words, words + 8});
    EXPECT_TRUE(tools.Validate(emit(analysis_, draw()).value().spirv));
  }
}

TEST_F(Resolve, AKeyOfGarbageIsRefusedOrGivesAValidModule) {
  EXPECT_EQ(emit(analysis_, {}).error().kind, ErrorKind::InvalidInput);
  const spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_2);
  const auto size = static_cast<std::ptrdiff_t>(draw().words.size());
  const std::vector<u32> garbage = scrambled_dwords(64 * size);
  for (auto words = garbage.begin(); words != garbage.end(); words += size) {
    VariantKey key{{words, words + size}};
    // The shader's identity would give all of them away.
    std::copy_n(analysis_.default_key().words.begin() + 1, 2, key.words.begin() + 1);
    const auto module = emit(analysis_, key);
    EXPECT_TRUE(module ? tools.Validate(module->spirv)
                       : module.error().kind == ErrorKind::InvalidInput);
  }
}

TEST_F(Resolve, AKeyFromAnotherShaderIsRefused) {
  std::string text(kTwoLevels);
  EXPECT_TRUE(emit(analysis_of(text), draw()));
  const Analysis other = analysis_of(text.replace(text.find("u32_u24"), 7, "i32_i24"));
  ASSERT_EQ(other.default_key().words.size(), draw().words.size());
  EXPECT_EQ(emit(other, draw()).error().kind, ErrorKind::InvalidInput);
  EXPECT_EQ(emit(analysis_, other.default_key()).error().kind, ErrorKind::InvalidInput);
}

TEST_F(Resolve, ABufferThatTheHostCannotBindGoesThroughPointers) {
  const auto kinds_for = [&](u32 size, u32 fourth) {
    put(kTable, {0x20000, 1, size, fourth});
    const Module module = emit(analysis_, draw(), {.host = host_}).value();
    return std::pair(
        std::ranges::count(module.bindings, BindingKind::StorageBuffer, &Binding::kind),
        std::ranges::count(module.bindings, BindingKind::PageTable, &Binding::kind));
  };
  constexpr u32 kUnchecked = 0x2101'6fac;
  EXPECT_THAT(kinds_for(host_.max_storage_buffer_bytes, kRawBuffer), FieldsAre(2, 0));
  EXPECT_THAT(kinds_for(host_.max_storage_buffer_bytes + 4, kRawBuffer), FieldsAre(1, 1));
  EXPECT_THAT(kinds_for(1, kUnchecked), FieldsAre(1, 1));
  EXPECT_THAT(kinds_for(0, kUnchecked), FieldsAre(2, 0));
}

TEST_F(Resolve, TheCallerIsAskedOnlyForAddressesThatTheGuestHas) {
  struct Watcher final : GuestMemory {
    ReadStatus read(u64 address, std::span<std::byte> out) const noexcept override {
      reads.push_back({address, out.size()});
      return ReadStatus::Unmapped;
    }
    mutable std::vector<BufferRange> reads;
  };
  for (const auto& [arch, bits] : {std::pair(Arch::Gfx700, 48), std::pair(Arch::Ps4, 40)}) {
    const std::vector<std::byte> code = assemble(
        "s_load_dwordx4 s[4:7], s[0:1], 0\nbuffer_store_dword v0, off, s[4:7], 0\ns_endpgm", arch);
    Resolution resolution(analyse({.arch = arch, .code = code, .user_sgpr_count = 2}).value(), {});
    const Watcher memory;
    resolve({.user_data = std::array{-8U, ~0U}}, memory, resolution);
    const u64 end = u64{1} << bits;
    EXPECT_THAT(memory.reads, ElementsAre(FieldsAre(end - 8, 4), FieldsAre(end - 4, 4),
                                          FieldsAre(0, 4), FieldsAre(4, 4)));
  }
}

TEST_F(Resolve, ALoadIsLeftToTheShaderOnlyIfAStoreBeforeItCanReachIt) {
  analysis_ = analysis_of(R"(
    s_load_dwordx4 s[4:7], s[0:1], 0
    buffer_store_dword v0, off, s[4:7], 0
    s_load_dword s8, s[0:1], 32
    v_mov_b32 v1, s8
    buffer_store_dword v1, off, s[4:7], 0
    s_endpgm)");
  resolution_ = Resolution(analysis_, host_);
  const auto uses_pointers = [&](u32 size) {
    put(kTable, {kTable, 0, size, kRawBuffer});
    const Module module = emit(analysis_, draw({kTable, 0})).value();
    return std::ranges::count(module.bindings, BindingKind::PageTable, &Binding::kind) != 0;
  };
  EXPECT_FALSE(uses_pointers(32));
  EXPECT_TRUE(uses_pointers(36));
}

TEST_F(Resolve, APageTableOfImpossibleShapeIsRefused) {
  const Layout layout{.addressing = Addressing::PageTable,
                      .page_table = {.page_bits = 12, .directory_bits = 0}};
  EXPECT_EQ(emit(analysis_, draw(), {.layout = layout}).error().kind, ErrorKind::InvalidInput);
}

TEST_F(Resolve, APointersAlignmentIsInTheKeyOnlyAsFarAsItMatters) {
  analysis_ = analysis_of(R"(
    v_add_lshl_u32 v1, v0, s2, 2
    global_store_dword v1, v0, s[0:1]
    s_endpgm)");
  resolution_ = Resolution(analysis_, host_);
  const VariantKey aligned = draw({0x1000, 0, 0});
  EXPECT_EQ(draw({0x2004, 7, 3}), aligned);
  EXPECT_NE(draw({0x2002, 0, 0}), aligned);
  EXPECT_FALSE(emit(analysis_, aligned).value().features.has(Feature::Storage8));
}

TEST_F(Resolve, ScalarConstantsAreAUniformBufferWithAnAlignmentOfItsOwn) {
  analysis_ = analysis_of(R"(
    s_buffer_load_dword s4, s[0:3], 40
    v_mov_b32 v1, s4
    global_store_dword v[2:3], v1, off
    s_endpgm)");
  host_.features.add(Feature::RobustBuffers);
  host_.buffer_offset_alignment = 16;
  host_.uniform_offset_alignment = 64;
  resolution_ = Resolution(analysis_, host_);
  const auto kind_for = [&](u32 size, u32 address = 0x4000) {
    const VariantKey key = draw({address, 0, size, kRawBuffer});
    return emit(analysis_, key, {.host = host_}).value().bindings.at(0).kind;
  };
  EXPECT_EQ(kind_for(64), BindingKind::UniformBuffer);
  EXPECT_EQ(kind_for(32), BindingKind::UniformBuffer);
  EXPECT_EQ(kind_for(64, 0x4030), BindingKind::UniformBuffer);
  EXPECT_EQ(resolution_.buffers()[0].address, 0x4000U);
}

}  // namespace
}  // namespace relane::test
