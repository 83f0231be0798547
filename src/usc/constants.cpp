#include "usc/isa.hpp"

namespace relane::usc {
namespace {

constexpr u32 kSmallIntegers = 32;

// clang-format off
constexpr u32 kFirstFloat = 64;
constexpr std::array<u32, 32> kFloats{
    0x3f800000, 0x40000000, 0x40800000, 0x41000000, 0x41800000, 0x42000000,  // 1 to 32
    0x42800000, 0x43000000, 0x43800000, 0x44000000, 0x44800000,              // 64 to 1024
    0x3f000000, 0x3e800000, 0x3e000000, 0x3d800000, 0x3d000000, 0x3c800000,  // 1/2 to 1/64
    0x3c000000, 0x3b800000, 0x3b000000, 0x3a800000, 0x3a000000, 0x39800000,  // 2^-7 to 2^-12
    0x39000000, 0x38800000,                                                  // 2^-13, 2^-14
    0x402df854, 0x3ebc5ab2, 0x3fb504f3, 0x3f3504f3,  // e, 1/e, sqrt(2), 1/sqrt(2)
    0x3f490fdb, 0x3fc90fdb, 0x40490fdb,              // pi/4, pi/2, pi
};

constexpr u32 kFirstAssorted = 128;
constexpr std::array<u32, 32> kAssorted{
    0x3ea2f983, 0x3f22f983, 0x3fa2f983,              // 1/pi, 2/pi, 4/pi
    0x40c90fdb, 0x41490fdb, 0x41c90fdb,              // 2 pi, 4 pi, 8 pi
    0x37800000, 0x38000000,                          // 2^-16, 2^-15
    0x3b4d2e1c, 0x414eb852, 0x3ed55555, 0x3f870a3d, 0x3d6147ae,  // Linear to sRGB
    0x80000000, 0x7f800000, 0xffffffff, 0x7fff7fff,  // Masks
    0x3e9a209b, 0x3f317218, 0x0000007f, 0x7f7fffff,  // log10(2), ln(2), the bias, the largest
    0x4b000000, 0x4b800000, 0x3f860a92,              // 2^23, 2^24, pi/3
    0x3eaaaaab, 0x3e2aaaab, 0x40549a78, 0x3fb8aa3b,  // 1/3, 1/6, log2(10), log2(e)
    0x3d25aee6, 0x3d9e8391, 0x3f72a76f, 0x4019999a,  // sRGB to linear
};
// clang-format on

}  // namespace

std::optional<Register> find_constant(u32 bits) {
  if (bits < kSmallIntegers) return Register{Bank::Special, bits};
  for (u32 i = 0; i < kFloats.size(); ++i) {
    if (kFloats[i] == bits) return Register{Bank::Special, kFirstFloat + i};
    if (kAssorted[i] == bits) return Register{Bank::Special, kFirstAssorted + i};
  }
  return std::nullopt;
}

std::optional<u32> constant_value(Register reg) {
  if (reg.bank != Bank::Special) return std::nullopt;
  if (reg.index < kSmallIntegers) return reg.index;
  if (reg.index - kFirstFloat < kFloats.size()) return kFloats[reg.index - kFirstFloat];
  if (reg.index - kFirstAssorted < kAssorted.size()) return kAssorted[reg.index - kFirstAssorted];
  return std::nullopt;
}

}  // namespace relane::usc
