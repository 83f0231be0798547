#include "front/stage_slots.hpp"

#include "isa/fields/registers.hpp"
#include "relane/indirect.hpp"

namespace relane {

RegisterFile RegisterFile::whole(std::span<const u32> words) noexcept {
  const auto from = [&](u32 first) { return words.subspan(std::min<size_t>(first, words.size())); };
  return {from(kFirstSh), from(kFirstContext), from(kFirstUconfig)};
}

namespace front {
namespace {

/// A hardware stage's PGM_LO, which PGM_HI follows, and its USER_DATA_0.
struct StageRegisters {
  u32 code;
  u32 user_data;
};

constexpr StageRegisters kPs{0x2c08, 0x2c0c};
constexpr StageRegisters kVs{0x2c48, 0x2c4c};
constexpr StageRegisters kGs{0x2c88, 0x2c8c};
constexpr StageRegisters kEs{0x2cc8, 0x2ccc};
constexpr StageRegisters kHs{0x2d08, 0x2d0c};
constexpr StageRegisters kLs{0x2d48, 0x2d4c};
constexpr StageRegisters kCs{0x2e0c, 0x2e40};
/// A merged stage starts at its first half's code, with its second half's user data.
constexpr StageRegisters kLsHs{kLs.code, kHs.user_data};
constexpr StageRegisters kEsGs{kEs.code, kGs.user_data};

}  // namespace

StageSlots::StageSlots(Arch arch, CommandKind kind, const RegisterFile& file, const Draw& command) {
  using namespace isa::fields::VGT_SHADER_STAGES_EN;
  const isa::Traits& traits = isa::traits_of(arch);
  const auto add = [&](Stage stage, StageRegisters from) {
    const u32 code = from.code - RegisterFile::kFirstSh;
    const u64 address =
        code + 1 < file.sh.size() ? join_halves(file.sh[code], file.sh[code + 1]) : 0;
    const std::span user_data =
        file.sh.subspan(std::min<size_t>(from.user_data - RegisterFile::kFirstSh, file.sh.size()));
    const size_t words = traits.merges_stages && stage != Stage::Compute ? 32 : 16;
    slots_[count_++] = {stage, address << 8 & traits.address_mask(),
                        user_data.first(std::min(words, user_data.size()))};
  };
  if (kind == CommandKind::Dispatch) {
    add(Stage::Compute, kCs);
    return;
  }

  if (command.indirect_address != 0) indirect_ = indirect_register(command).value;
  const u32 enabled = register_or(file, kAddress, traits.defaults_to_ngg ? PRIMGEN_EN.mask() : 0);
  const bool tessellates = HS_EN.is_set_in(enabled);
  const bool has_geometry = GS_EN.is_set_in(enabled);
  const bool ngg = traits.merges_stages && PRIMGEN_EN.is_set_in(enabled);
  const Stage maker = tessellates ? Stage::Domain : Stage::Vertex;
  if (traits.merges_stages) {
    if (tessellates) add(Stage::Hull, kLsHs);
    add(has_geometry ? Stage::Geometry : maker, has_geometry || ngg ? kEsGs : kVs);
  } else {
    if (tessellates) add(Stage::Vertex, kLs);
    if (tessellates) add(Stage::Hull, kHs);
    add(maker, has_geometry ? kEs : kVs);
    if (has_geometry) add(Stage::Geometry, kGs);
  }
  if (has_geometry && !ngg) add(Stage::Copy, kVs);
  add(Stage::Pixel, kPs);
  if (slots_[count_ - 1].code_address == 0) --count_;
}

}  // namespace front
}  // namespace relane
