// Every buffer format, through the instruction and through a descriptor, known and not. Expected
// values come from the format's name as LLVM spells it, by the formulas of the Vulkan
// specification and the measured rules of docs/errata.md.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "harness/assemble.hpp"
#include "harness/case_file.hpp"
#include "harness/generation.hpp"
#include "resources/buffers/memory_run.hpp"
#include "support/bytes.hpp"

namespace relane::test {
namespace {

constexpr u32 kFormatLanes = 8;
/// For each format and lane: an element, what loading it gives, values, and what storing them
/// gives.
constexpr u32 kFormatRecordDwords = 16;
constexpr u32 kFormatDwords = kFormatLanes * kFormatRecordDwords;
constexpr u32 kDescriptorTable = 0xf000;
constexpr u32 kIdentity = 0xfac;

struct NamedFormat {
  std::string data;
  std::string number;

  std::string operand(bool gfx10) const {
    return gfx10 ? fmt::format("format:[BUF_FMT_{}_{}]", data, number)
                 : fmt::format("format:[BUF_DATA_FORMAT_{},BUF_NUM_FORMAT_{}]", data, number);
  }
  /// The name lists them from the high bits down.
  std::vector<u32> widths() const {
    std::vector<u32> widths;
    for (const std::string_view width : split(data, '_'))
      widths.insert(widths.begin(), std::stoi(std::string(width)));
    return widths;
  }
  bool is_signed() const { return number[0] == 'S'; }
  bool is_integer() const { return number.ends_with("INT"); }
};

std::vector<NamedFormat> named_formats(bool gfx10) {
  std::vector<NamedFormat> formats;
  for (const std::string data :
       {"8", "16", "8_8", "32", "16_16", "10_11_11", "11_11_10", "10_10_10_2", "2_10_10_10",
        "8_8_8_8", "32_32", "16_16_16_16", "32_32_32", "32_32_32_32"}) {
    const bool wide = data.starts_with("32");
    for (const char* number : {"UNORM", "SNORM", "USCALED", "SSCALED"}) {
      if (!wide) formats.push_back({data, number});
    }
    if (!gfx10 && !wide) formats.push_back({data, "SNORM_OGL"});
    formats.push_back({data, "UINT"});
    formats.push_back({data, "SINT"});
    if (wide || data.starts_with("16") || data.find("11") != std::string::npos)
      formats.push_back({data, "FLOAT"});
  }
  return formats;
}

double small_float(u32 bits, u32 width) {
  const u32 places = std::min(width, 15U) - 5;
  const auto exponent = static_cast<int>(bit_field(bits, places, 5));
  const double fraction = std::ldexp(bit_field(bits, 0, places), -static_cast<int>(places));
  const double magnitude =
      exponent == 0 ? std::ldexp(fraction, -14) : std::ldexp(1 + fraction, exponent - 15);
  return test_bit(bits, 15) ? -magnitude : magnitude;
}

double plain_value(const NamedFormat& format, u32 bits, u32 width) {
  const double value = format.is_signed() ? sign_extend(bits, width) : static_cast<double>(bits);
  if (format.number == "UNORM") return value / low_mask(width);
  if (format.number == "SNORM") return std::max(value / low_mask(width - 1), -1.0);
  if (format.number == "SNORM_OGL") return (2 * value + 1) / low_mask(width);
  return format.number == "FLOAT" ? small_float(bits, width) : value;
}

u32 plain_decode(const NamedFormat& format, u32 bits, u32 width) {
  if (width == 32) return bits;
  const double value = plain_value(format, bits, width);
  if (format.is_integer()) return static_cast<u32>(static_cast<i32>(value));
  return std::bit_cast<u32>(static_cast<float>(value));
}

/// The code whose value is nearest, found by search; a tie goes to the even one. A float is
/// truncated.
u32 plain_encode(const NamedFormat& format, u32 value, u32 width) {
  if (width == 32) return value;
  const auto real = [&](u32 bits) -> double {
    if (!format.is_integer()) return std::bit_cast<float>(bits);
    return format.is_signed() ? static_cast<i32>(bits) : static_cast<double>(bits);
  };
  const bool is_float = format.number == "FLOAT";
  const bool mirrored = is_float && width == 16 && real(value) < 0;
  const double wanted = mirrored ? -real(value) : real(value);
  const i32 least =
      format.is_signed() ? -(1 << (width - 1)) + (format.number == "SNORM" ? 1 : 0) : 0;
  i32 low = least;
  auto high = static_cast<i32>(is_float ? (31U << (std::min(width, 15U) - 5)) - 1
                                        : low_mask(width - (format.is_signed() ? 1 : 0)));
  const auto value_of = [&](i32 code) {
    return plain_value(format, code & low_mask(width), width);
  };
  while (high - low > 1) {
    const i32 middle = low + (high - low) / 2;
    (value_of(middle) <= wanted ? low : high) = middle;
  }
  const double below = wanted - value_of(low);
  const double above = value_of(high) - wanted;
  const bool down = is_float ? above > 0 : below < above || (below == above && low % 2 == 0);
  const i32 code = down ? low : high;
  return (code & low_mask(width)) | (mirrored ? 0x8000 : 0);
}

/// Which registers a store takes its components from, and a load gives them to.
struct Routes {
  u32 load = kIdentity;
  u32 store = kIdentity;
};

/// Fills in a record's inputs in `before`, and all of it in `after`.
void model_record(const NamedFormat& format, bool gfx10, Routes routes, u32 lane, u32* before,
                  u32* after) {
  constexpr std::array<float, 11> kReals{0.3F,    -0.7F,  1.0F,  0.0F,    -1.0F, 3.75F,
                                         -200.3F, 0.011F, 2e-5F, 1000.1F, 0.9F};
  const u32 one = format.is_integer() ? 1 : std::bit_cast<u32>(1.0F);
  const std::vector<u32> widths = format.widths();
  for (u32 i = 0; i < 4; ++i) {
    if (lane < 2) before[i] = lane == 0 ? 0x8000'8080 : ~0U;
    before[8 + i] = format.is_integer()
                        ? static_cast<u32>(static_cast<i32>(before[8 + i]) >> (4 * lane))
                        : std::bit_cast<u32>(kReals[(3 * lane + i) % kReals.size()]);
  }
  std::array<u32, 8> by_select{0, one};
  std::array<u32, 4> stored{};
  NamedFormat stored_format = format;
  if (gfx10 && format.number.ends_with("SCALED")) stored_format.number.replace(1, 6, "NORM");
  u32 first = 0;
  for (u32 c = 0; c < widths.size(); first += widths[c++]) {
    const u32 width = widths[c];
    // Infinities and NaNs have a test of their own.
    if (format.number == "FLOAT" && width < 32)
      before[first / 32] &= ~(1U << (first % 32 + std::min(width, 15U) - 2));
    by_select[4 + c] =
        plain_decode(format, bit_field(before[first / 32], first % 32, width), width);
    for (u32 i = 0; i < 4; ++i) {
      if (bit_field(routes.store, 3 * i, 3) != 4 + c) continue;
      stored[first / 32] |= plain_encode(stored_format, before[8 + i], width) << (first % 32);
      break;
    }
  }
  for (u32 c = 0; c < 4; ++c) by_select[4 + c] = by_select[4 + c % widths.size()];
  std::copy_n(before, kFormatRecordDwords, after);
  for (u32 i = 0; i < 4; ++i) after[4 + i] = by_select[bit_field(routes.load, 3 * i, 3)];
  std::memcpy(after + 12, stored.data(), first / 8);
}

class BufferFormats : public testing::TestWithParam<Arch> {
 protected:
  bool gfx10() const { return is_gfx10(GetParam()); }

  void check(u32 count, bool typed) {
    std::vector<u32> expected = run_.memory;
    for (u32 at = 0; at < count * kFormatDwords; at += kFormatRecordDwords) {
      const u32 index = at / kFormatDwords;
      model_record(formats_[index], gfx10(), routes_of(index, typed),
                   at / kFormatRecordDwords % kFormatLanes, &run_.memory[at], &expected[at]);
    }
    SCOPED_TRACE(fmt::format("each format has {:#x} bytes", 4 * kFormatDwords));
    expect_same_dwords(run_.run(), expected, "the interpreter, against the formulas");
  }

  /// Loads and stores at v1, with the V# in s[8:11].
  static std::string transfers(std::string_view prefix, std::string_view format) {
    return fmt::format(R"(
  {0}buffer_load_format_xyzw v[4:7], v1, s[8:11], 0 {1} offen
  buffer_store_dwordx4 v[4:7], v1, s[0:3], 0 offen offset:16
  buffer_load_dwordx4 v[4:7], v1, s[0:3], 0 offen offset:32
  {0}buffer_store_format_xyzw v[4:7], v1, s[8:11], 0 {1} offen offset:48
)",
                       prefix, format);
  }

  static std::string locate(std::string_view format_index) {
    return fmt::format("s_lshl_b32 s12, {}, 9\nv_mad_u32_u24 v1, v0, 64, s12\n", format_index);
  }

  Routes routes_of(u32 index, bool typed) const {
    const auto components = static_cast<u32>(formats_[index].widths().size());
    if (typed) return {.load = kIdentity & low_mask(3 * components)};
    // XYZW, ZYXW, WZYX and X001 store the registers (x, w), (w, x), (w, x) and (x, w).
    constexpr std::array<u32, 4> kPairStores{0xa04, 0x805, 0x805, 0xa04};
    const u32 selects = some_selects(index);
    return {selects, gfx10() && components == 2 ? kPairStores[index % 4] : selects};
  }

  static u32 some_selects(u32 index) {
    constexpr std::array<u32, 4> kSelects{kIdentity, 0xf2e, 0x977, 0x204};
    return kSelects[index % kSelects.size()];
  }

  /// Drivers are slow to compile a shader with every format. The one that decodes its descriptor
  /// runs the same conversions for them all.
  void keep_every(std::size_t step) {
    for (std::size_t i = 1; i * step < formats_.size(); ++i) formats_[i] = formats_[i * step];
    formats_.resize(divide_up(formats_.size(), step));
  }

  /// LLVM supplies each format's number.
  void write_descriptors() {
    std::string text;
    for (const NamedFormat& format : formats_) {
      text += fmt::format("tbuffer_load_format_x v0, off, s[0:3], 0 {}\n", format.operand(gfx10()));
    }
    const std::vector<std::byte> code = assemble(text, GetParam());
    for (u32 i = 0; i < formats_.size(); ++i) {
      const u32 field = bit_field(load_le<u32>(code, u64{8} * i), 19, 7);
      const u32 bits =
          gfx10() ? 0x3100'0000 | field << 12 : (field & 15) << 15 | (field >> 4) << 12;
      std::ranges::copy(std::array{low_half(MemoryRun::kAddress), high_half(MemoryRun::kAddress),
                                   kDescriptorTable, bits | some_selects(i)},
                        &run_.memory[kDescriptorTable / 4 + 4 * i]);
    }
  }

  std::vector<NamedFormat> formats_ = named_formats(gfx10());
  MemoryRun run_{
      .target = {GetParam(), 64}, .memory = scrambled_dwords(16384), .threads = kFormatLanes};
};

TEST_P(BufferFormats, InTheInstruction) {
  keep_every(5);
  run_.code = "s_mov_b64 s[8:9], s[0:1]\ns_mov_b64 s[10:11], s[2:3]\n";
  for (u32 i = 0; i < formats_.size(); ++i) {
    run_.code += locate(std::to_string(i)) + transfers("t", formats_[i].operand(gfx10()));
  }
  check(formats_.size(), true);
}

TEST_P(BufferFormats, InADescriptorThatResolveFinds) {
  keep_every(13);
  write_descriptors();
  for (u32 i = 0; i < formats_.size(); ++i) {
    run_.code += fmt::format("s_mov_b32 s13, {}\ns_load_dwordx4 s[8:11], s[0:1], s13\n",
                             kDescriptorTable + 16 * i) +
                 locate(std::to_string(i)) + transfers("", "");
  }
  check(formats_.size(), false);
}

TEST_P(BufferFormats, InADescriptorThatTheShaderPicks) {
  write_descriptors();
  run_.groups = formats_.size();
  run_.code =
      fmt::format(
          "s_lshl_b32 s13, s4, 4\ns_add_u32 s13, s13, {}\ns_load_dwordx4 s[8:11], s[0:1], s13\n",
          kDescriptorTable) +
      locate("s4") + transfers("", "");
  check(formats_.size(), false);
}

INSTANTIATE_TEST_SUITE_P(All, BufferFormats, testing::Values(Arch::Gfx700, Arch::Gfx1030),
                         [](const auto& arch) { return std::string(isa::arch_name(arch.param)); });

// The quotient is built from two products, so every code is checked against a true division.
TEST(BufferNorms, EverySixteenBitCodeIsRoundedCorrectly) {
  constexpr u32 kCodes = 65536;
  MemoryRun run{.target = {Arch::Gfx1030, 64},
                .memory = std::vector<u32>(std::size_t{3} * kCodes),
                .threads = 64,
                .groups = kCodes / 64};
  run.code = R"(
  v_lshl_add_u32 v1, s4, 6, v0
  v_mul_u32_u24 v1, 12, v1
  tbuffer_load_format_x v2, v1, s[0:3], 0 format:[BUF_FMT_16_UNORM] offen
  tbuffer_load_format_x v3, v1, s[0:3], 0 format:[BUF_FMT_16_SNORM] offen
  buffer_store_dwordx2 v[2:3], v1, s[0:3], 0 offen offset:4)";
  std::vector<u32> expected;
  for (u32 code = 0; code < kCodes; ++code) {
    run.memory[std::size_t{3} * code] = code;
    expected.insert(expected.end(), {code, plain_decode({"16", "UNORM"}, code, 16),
                                     plain_decode({"16", "SNORM"}, code, 16)});
  }
  expect_same_dwords(run.run(), expected, "the interpreter, against division");
}

}  // namespace
}  // namespace relane::test
