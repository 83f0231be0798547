#pragma once

#include <optional>
#include <span>
#include <vector>

#include "isa/instruction.hpp"
#include "relane/error.hpp"
#include "relane/shader.hpp"

namespace relane::lift {

/// Code that lies outside the shader's own bytes, such as a fetch shader.
struct CalledCode {
  /// The pair of user data that points at it. Without one, `address` is a constant in the shader.
  std::optional<u32> user_data;
  u64 address = 0;
  /// The bits of a pointer that the program counter takes.
  u64 address_mask = 0;
  /// As much as was decoded.
  std::vector<std::byte> bytes;

  /// Where it is in a draw with that user data.
  u64 address_for(std::span<const u32> words) const {
    const auto word = [&](u32 index) { return index < words.size() ? words[index] : 0; };
    return user_data ? join_halves(word(*user_data), word(*user_data + 1)) & address_mask : address;
  }
};

/// Gives every instruction an offset: the shader's own bytes first, then each piece of called code
/// in a window of its own.
class CodeMap {
 public:
  static constexpr u32 kFirstWindow = 1U << 30;
  static constexpr u32 kWindowBytes = 1U << 20;
  static constexpr size_t kMostWindows = 64;

  CodeMap(std::span<const std::byte> code, isa::Dialect dialect, const GuestMemory* memory)
      : code_(code), dialect_(dialect), memory_(memory) {}

  std::span<const std::byte> own_code() const { return code_; }
  isa::Dialect dialect() const { return dialect_; }
  std::vector<CalledCode>& called() { return called_; }

  /// The offset of the first instruction at `address`; none without guest memory, or past the
  /// limit.
  std::optional<u32> open_window(u64 address, std::optional<u32> user_data);
  static bool starts_window(u32 offset) {
    return offset >= kFirstWindow && offset % kWindowBytes == 0;
  }
  /// Refuses a direct branch that leaves its piece of code.
  Result<void> check_branch(const isa::Instruction& branch) const;
  Result<isa::Instruction> decode(u32 offset);

 private:
  Result<isa::Instruction> decode_called(u32 offset);

  std::span<const std::byte> code_;
  isa::Dialect dialect_;
  const GuestMemory* memory_;
  std::vector<CalledCode> called_;
};

}  // namespace relane::lift
