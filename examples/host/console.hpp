// The console as a game sees it: memory, registers and commands.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <variant>
#include <vector>

namespace example {

/// The guest's memory. It notes when each page was last written, which an emulator of a real CPU
/// would learn from page protection.
class Ram {
 public:
  static constexpr std::uint64_t kBase = 0x2'0000'0000;
  static constexpr std::uint64_t kBytes = 8 << 20;
  static constexpr std::uint32_t kPageBits = 12;
  static constexpr std::uint64_t kPageBytes = 1 << kPageBits;
  static constexpr std::uint64_t kPages = kBytes / kPageBytes;

  static bool holds(std::uint64_t address, std::uint64_t size) {
    return size <= kBytes && address - kBase <= kBytes - size;
  }
  static std::uint64_t page_of(std::uint64_t address) { return (address - kBase) / kPageBytes; }
  static std::uint64_t address_of(std::uint64_t page) { return kBase + page * kPageBytes; }

  std::span<const std::byte> view(std::uint64_t address, std::uint64_t size) const {
    return std::span(bytes_).subspan(offset_of(address, size), size);
  }

  void write(std::uint64_t address, std::span<const std::byte> bytes) {
    std::ranges::copy(bytes, bytes_.data() + offset_of(address, bytes.size()));
    ++clock_;
    for (std::uint64_t page = page_of(address); address_of(page) < address + bytes.size(); ++page)
      written_at_[page] = clock_;
  }

  /// Never zero.
  std::uint64_t written_at(std::uint64_t page) const { return written_at_[page]; }

 private:
  static std::uint64_t offset_of(std::uint64_t address, std::uint64_t size) {
    if (!holds(address, size)) throw std::out_of_range("an access lies outside guest memory");
    return address - kBase;
  }

  std::vector<std::byte> bytes_ = std::vector<std::byte>(kBytes);
  std::uint64_t clock_ = 1;
  std::vector<std::uint64_t> written_at_ = std::vector<std::uint64_t>(kPages, 1);
};

/// Of textures and targets alike, which have four channels of 16 bits.
inline constexpr std::uint64_t kTexelBytes = 8;

/// Registers by their dword addresses, with AMD's names.
namespace reg {

inline constexpr std::uint32_t kCount = 0xd000;

// Each is followed by its stage's PGM_HI, RSRC1, RSRC2 and user data.
inline constexpr std::uint32_t kSpiShaderPgmLoPs = 0x2c08;
inline constexpr std::uint32_t kSpiShaderPgmLoVs = 0x2c48;
inline constexpr std::uint32_t kSpiShaderPgmLoHs = 0x2d08;
inline constexpr std::uint32_t kSpiShaderPgmLoLs = 0x2d48;

inline constexpr std::uint32_t kComputeNumThreadX = 0x2e07;
inline constexpr std::uint32_t kComputePgmLo = 0x2e0c;
inline constexpr std::uint32_t kComputePgmRsrc1 = 0x2e12;
inline constexpr std::uint32_t kComputeUserData0 = 0x2e40;

inline constexpr std::uint32_t kPaScScreenScissorBr = 0xa00d;
inline constexpr std::uint32_t kCbShaderMask = 0xa08f;
inline constexpr std::uint32_t kVgtMaxVtxIndx = 0xa100;
inline constexpr std::uint32_t kPaClVportXscale = 0xa10f;
inline constexpr std::uint32_t kSpiPsInputEna = 0xa1b3;
inline constexpr std::uint32_t kSpiPsInControl = 0xa1b6;
inline constexpr std::uint32_t kSpiShaderPosFormat = 0xa1c3;
inline constexpr std::uint32_t kSpiShaderColFormat = 0xa1c5;
inline constexpr std::uint32_t kCbBlend0Control = 0xa1e0;
inline constexpr std::uint32_t kPaClClipCntl = 0xa204;
inline constexpr std::uint32_t kPaClVteCntl = 0xa206;
inline constexpr std::uint32_t kVgtHosMaxTessLevel = 0xa286;
inline constexpr std::uint32_t kVgtShaderStagesEn = 0xa2d5;
inline constexpr std::uint32_t kVgtLsHsConfig = 0xa2d6;
inline constexpr std::uint32_t kVgtTfParam = 0xa2db;
inline constexpr std::uint32_t kPaSuVtxCntl = 0xa2f9;
inline constexpr std::uint32_t kCbColor0Base = 0xa318;
inline constexpr std::uint32_t kCbColor0Info = 0xa31c;
inline constexpr std::uint32_t kVgtPrimitiveType = 0xc242;

/// CB_COLOR0_INFO for the one kind of target: packed rows of RGBA16, as large as the screen
/// scissor.
inline constexpr std::uint32_t kRgba16Target = 12 << 2;
/// CB_BLEND0_CONTROL for the one kind of blending: source + (1 - source alpha) * target.
inline constexpr std::uint32_t kBlendOver = 1 << 30 | 5 << 8 | 1;

}  // namespace reg

struct SetRegister {
  std::uint32_t address = 0;
  std::uint32_t value = 0;
};

struct Draw {
  std::uint32_t count = 0;
  /// The address of 16-bit indices, or zero.
  std::uint64_t indices = 0;
};

struct Dispatch {
  std::uint32_t groups = 0;
};

/// Later work sees what earlier work wrote.
struct Barrier {};

/// Stands for a PM4 packet.
using Command = std::variant<SetRegister, Draw, Dispatch, Barrier>;

}  // namespace example
