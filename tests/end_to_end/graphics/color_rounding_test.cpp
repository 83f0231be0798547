// A compressed export truncates to an f16 before its target rounds again.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <bit>

#include "end_to_end/graphics/scene.hpp"

namespace relane::test {
namespace {

constexpr u32 kHalvesFormat = 4;

/// Exports four floats that the compiler can't see, or else four constants.
Scene exporting(const std::array<u32, 4>& bits, std::string_view format, bool are_constants) {
  std::string code = are_constants ? "" : "v_cvt_u32_f32 v4, v2\nv_lshrrev_b32 v4, 8, v4\n";
  for (u32 i = 0; i < bits.size(); ++i) {
    code += fmt::format(
        fmt::runtime(are_constants ? "v_mov_b32 v2{}, {:#x}\n" : "v_or_b32 v2{}, {:#x}, v4\n"), i,
        bits[i]);
  }
  code += R"(v_cvt_pkrtz_f16_f32 v20, v20, v21
             v_cvt_pkrtz_f16_f32 v21, v22, v23
             exp mrt0 v20, v20, v21, v21 done compr vm
             s_endpgm)";
  return {.pixel = code,
          .job = {{"registers",
                   {{"SPI_PS_INPUT_ENA", 0x102}, {"SPI_SHADER_COL_FORMAT", kHalvesFormat}}},
                  {"targets", {{{"address", target_address(0)}, {"format", format}}}}}};
}

void expect_exactly(const std::array<u32, 4>& bits, std::string_view format, const Pixel& pixel) {
  for (const bool are_constants : {false, true}) {
    exporting(bits, format, are_constants).expect({[&](u32, u32) { return pixel; }}, 1e-9);
  }
}

u32 bits_of_float(float x) { return std::bit_cast<u32>(x); }

TEST(ColorRounding, HalvesAreTruncatedAtEverySize) {
  expect_exactly({bits_of_float(1 + 0x1.fp-11F), bits_of_float(-1e30F), bits_of_float(0x1.fp-23F),
                  bits_of_float(0x1.fp-25F)},
                 "16_16_16_16_float", {1, -65504, 0x3p-24, 0});
}

TEST(ColorRounding, AByteShowsTheTruncation) {
  // 200.51 / 255 rounds up as it is, and down once it is an f16.
  constexpr u32 kSignallingNan = 0x7f80'0001;
  for (const bool are_constants : {false, true}) {
    exporting(
        {bits_of_float(200.51F / 255), kSignallingNan, bits_of_float(1e30F), bits_of_float(-0.5F)},
        "8_8_8_8_unorm", are_constants)
        .expect({[](u32, u32) { return Pixel{200.0 / 255, 0, 1, 0}; }}, 1e-6);
  }
}

}  // namespace
}  // namespace relane::test
