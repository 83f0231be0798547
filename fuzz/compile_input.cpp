#include "compile_input.hpp"
#include "isa/traits.hpp"

#include <algorithm>

namespace relane::fuzz {
namespace {

/// Followed by the registers, then the code.
struct InputHeader {
  u8 arch = 0;
  u8 stage = 0;
  u8 flags = 0;
  u8 register_count = 0;
  u8 user_sgpr_count = 0;
  u8 subgroup_log2 = 0;
  u16 scratch_bytes = 0;
  std::array<u16, 3> workgroup_size{};
  u16 lds_dwords = 0;
  u32 salt = 0;
  /// Features to flip from the defaults.
  std::array<u32, 2> features{};
};

enum InputFlag : u8 { kWave32 = 1, kStrict = 2, kKeepWaves = 4, kPageTable = 8 };

u64 mix(u64 value) {
  value = (value ^ value >> 31) * 0x9e3779b97f4a7c15;
  return (value ^ value >> 29) * 0xbf58476d1ce4e5b9;
}

void append(std::vector<std::byte>& out, Bytes bytes) {
  out.insert(out.end(), bytes.begin(), bytes.end());
}

}  // namespace

CompileInput::CompileInput(Bytes input) {
  const auto header = load_le<InputHeader>(input, 0);
  std::size_t at = sizeof header;
  for (u32 i = 0; i < header.register_count; ++i, at += sizeof(RegisterValue)) {
    registers_.push_back(load_le<RegisterValue>(input, at));
  }
  const auto [x, y, z] = header.workgroup_size;
  shader = {
      .arch = static_cast<Arch>(header.arch % isa::kTraits.size()),
      .stage = Stage{header.stage % 3U},
      .wave_size = (header.flags & kWave32) != 0 ? 32U : 64U,
      .code = input.subspan(std::min(at, input.size())),
      .registers = registers_,
      .user_sgpr_count = header.user_sgpr_count,
      .workgroup_size = {x, y, z},
      .lds_bytes = 4U * header.lds_dwords,
      .scratch_bytes = header.scratch_bytes,
      .float_policy = (header.flags & kStrict) != 0 ? FloatPolicy::Strict : FloatPolicy::Default};
  keep_waves = (header.flags & kKeepWaves) != 0;
  salt = header.salt;

  options.host.subgroup_size = 1U << header.subgroup_log2 % 8;
  if ((header.flags & kPageTable) != 0) options.layout.addressing = Addressing::PageTable;
  FeatureSet& features = options.host.features;
  for (const Feature feature : all_features()) {
    const u64 flips = join_halves(header.features[0], header.features[1]);
    if (!test_bit(flips, static_cast<u32>(feature))) continue;
    features.has(feature) ? features.remove(feature) : features.add(feature);
  }
}

std::vector<std::byte> write_compile_input(const Shader& shader, u32 variety) {
  const u64 noise = mix(variety);
  const u64 flips = noise >> 60 < 12 ? 0 : mix(noise) & mix(noise + 1) & mix(noise + 2);
  const auto [x, y, z] = shader.workgroup_size;
  const InputHeader header{
      .arch = static_cast<u8>(shader.arch),
      .stage = static_cast<u8>(shader.stage),
      .flags = static_cast<u8>((shader.wave_size == 32 ? kWave32 : 0) |
                               (noise >> 40 & noise >> 44 & (kStrict | kKeepWaves | kPageTable))),
      .register_count = static_cast<u8>(shader.registers.size()),
      .user_sgpr_count = static_cast<u8>(shader.user_sgpr_count),
      .subgroup_log2 = static_cast<u8>(variety == 0 ? 5 : 3 + (noise >> 48) % 4),
      .scratch_bytes = static_cast<u16>(shader.scratch_bytes),
      .workgroup_size = {static_cast<u16>(x), static_cast<u16>(y), static_cast<u16>(z)},
      .lds_dwords = static_cast<u16>(shader.lds_bytes / 4),
      .salt = variety % 2 == 0 ? 0 : variety,
      .features = {low_half(flips), high_half(flips)}};
  std::vector<std::byte> input;
  append(input, std::as_bytes(std::span(&header, 1)));
  append(input, std::as_bytes(shader.registers.first(header.register_count)));
  append(input, shader.code.subspan(shader.entry));
  return input;
}

ReadStatus NoisyMemory::read(u64 address, std::span<std::byte> out) const noexcept {
  const u64 fate = mix((address >> 8) + salt_) >> 60;
  if (fate == 0) return ReadStatus::Unmapped;
  if (fate == 1) return ReadStatus::GpuOwned;
  for (std::byte& byte : out)
    byte = static_cast<std::byte>(mix(address++ ^ u64{salt_} << 32) >> 56);
  return ReadStatus::Ok;
}

}  // namespace relane::fuzz
