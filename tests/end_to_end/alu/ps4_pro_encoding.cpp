#include "end_to_end/alu/ps4_pro_encoding.hpp"

#include <fmt/core.h>

#include <cstddef>

#include "harness/assemble.hpp"
#include "isa/decode/decoder.hpp"
#include "support/bytes.hpp"

namespace relane::test {
namespace {

/// The opcode is split in two, and clamp and op_sel change places.
u32 ps4_pro_vop3(u32 word, bool is_mad) {
  constexpr u32 kMadF16 = 833;
  const u32 number = is_mad ? kMadF16 : bit_field(word, 16, 10);
  return 0xd000'0000 | bit_field(number, 0, 9) << 17 | (number >> 9) << 16 |
         bit_field(word, 11, 4) << 12 | bit_field(word, 15, 1) << 11 | bit_field(word, 0, 11);
}

}  // namespace

std::string gfx10_twin(std::string line) {
  const bool unfused = line.starts_with("v_mad_f16") || line.starts_with("v_mad_mix");
  return unfused ? line.replace(2, 3, "fma") : line;
}

std::vector<std::string> encode_for_ps4_pro(std::span<const std::string> lines) {
  std::string source;
  for (const std::string& line : lines) source += gfx10_twin(line);
  const std::vector<std::byte> code = assemble(source, Arch::Gfx1013);

  std::vector<std::string> encoded;
  u32 offset = 0;
  for (const std::string& line : lines) {
    const isa::Instruction twin = isa::decode(code, offset, {Arch::Gfx1013, 64}).value();
    u32 word = load_le<u32>(code, offset);
    if (twin.encoding == isa::Encoding::Vop3)
      word = ps4_pro_vop3(word, line.starts_with("v_mad_f16"));
    std::string text = fmt::format(".long {:#x}", word);
    const bool is_short =
        twin.encoding == isa::Encoding::Vop1 || twin.encoding == isa::Encoding::Vop2;
    if (twin.dst.is_vgpr()) text += is_short ? " + (@ << 17)" : " + @";
    if (twin.size == 8) text += fmt::format(", {:#x}", load_le<u32>(code, offset + 4));
    encoded.push_back(text);
    offset += twin.size;
  }
  return encoded;
}

}  // namespace relane::test
