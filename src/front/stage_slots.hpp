// Where a register file says which stages run, where their code is, and what their user data is.
#pragma once

#include <array>

#include "relane/guest_program.hpp"
#include "support/bits.hpp"

namespace relane::front {

/// The register, or nothing if the file ends before it.
inline std::span<const u32> register_in(const RegisterFile& file, Register which) {
  const auto address = static_cast<u32>(which);
  const auto [bank, start] = address >= RegisterFile::kFirstUconfig
                                 ? std::pair(file.uconfig, RegisterFile::kFirstUconfig)
                             : address >= RegisterFile::kFirstContext
                                 ? std::pair(file.context, RegisterFile::kFirstContext)
                                 : std::pair(file.sh, RegisterFile::kFirstSh);
  if (address - start >= bank.size()) return {};
  return bank.subspan(address - start, 1);
}

inline u32 register_or(const RegisterFile& file, Register address, u32 fallback) {
  const std::span<const u32> found = register_in(file, address);
  return found.empty() ? fallback : found[0];
}

struct StageSlot {
  Stage stage = Stage::Compute;
  u64 code_address = 0;
  std::span<const u32> user_data;
};

/// The parts of a program, in the order in which they run.
class StageSlots {
 public:
  static constexpr u32 kMost = 6;

  StageSlots(Arch arch, CommandKind kind, const RegisterFile& file, const Draw& command = {});

  std::span<const StageSlot> all() const { return std::span(slots_).first(count_); }
  /// Of `indirect_register`, which comes from the command and not from the file.
  u32 indirect() const { return indirect_; }

 private:
  std::array<StageSlot, kMost> slots_;
  u32 count_ = 0;
  u32 indirect_ = 0;
};

}  // namespace relane::front
