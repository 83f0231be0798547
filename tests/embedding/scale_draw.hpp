// The examples' shader, with guest memory for it.
#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "../../examples/scale_shader.h"
#include "relane/relane.hpp"
#include "support/bytes.hpp"

namespace relane::test {

/// Two descriptors, 64 floats counting from 0, and room for 64 results.
class ScaleDraw final : public GuestMemory {
 public:
  static constexpr u32 kTable = 0x10000;
  static constexpr u32 kInput = kTable + 256;
  static constexpr u32 kOutput = kTable + 512;
  static constexpr Shader shader_of(Bytes code) {
    return {.arch = Arch::Ps4, .code = code, .user_sgpr_count = 3};
  }

  /// The input's stride is a part of the key.
  explicit ScaleDraw(u32 stride = 4)
      : words_{kInput, stride << 16, 64 * 4 / stride, 0x27fac, kOutput, 4 << 16, 64, 0x27fac} {
    for (u32 i = 0; i < 64; ++i) words_[64 + i] = std::bit_cast<u32>(static_cast<float>(i));
  }

  ReadStatus read(u64 address, std::span<std::byte> out) const noexcept override {
    const Bytes bytes = std::as_bytes(std::span(words_));
    if (!holds(bytes, address - kTable, out.size())) return ReadStatus::Unmapped;
    std::copy_n(bytes.data() + (address - kTable), out.size(), out.begin());
    return ReadStatus::Ok;
  }

  Shader shader() const { return shader_of(std::as_bytes(std::span(kScaleShader))); }
  Draw draw() const { return {.user_data = user_data_}; }

  VariantKey key(const Analysis& analysis) const {
    Resolution resolution(analysis, Host{});
    resolve(draw(), *this, resolution);
    return resolution.key();
  }

 private:
  std::array<u32, 192> words_;
  std::array<u32, 3> user_data_{kTable, 0, std::bit_cast<u32>(3.0F)};
};

}  // namespace relane::test
