#include "lift/flow/code_map.hpp"

#include "isa/decode/decoder.hpp"
#include "isa/text/disassembler.hpp"
#include "isa/traits.hpp"
#include "support/error.hpp"

namespace relane::lift {

std::optional<u32> CodeMap::open_window(u64 address, std::optional<u32> user_data) {
  const u64 mask = isa::traits_of(dialect_.arch).address_mask() & ~u64{3};
  address &= mask;
  size_t index = 0;
  while (index < called_.size() &&
         (called_[index].address != address || called_[index].user_data != user_data)) {
    ++index;
  }
  if (memory_ == nullptr || index == kMostWindows) return std::nullopt;
  if (index == called_.size()) called_.push_back({user_data, address, mask});
  return kFirstWindow + static_cast<u32>(index) * kWindowBytes;
}

Result<void> CodeMap::check_branch(const isa::Instruction& branch) const {
  const i64 target = branch.branch_target();
  const bool is_inside = branch.offset < kFirstWindow
                             ? static_cast<u64>(target) < code_.size()
                             : target / kWindowBytes == branch.offset / kWindowBytes;
  if (is_inside && target % 4 == 0) return {};
  return isa::fail_at(branch, ErrorKind::InvalidInput, "the branch's target is outside the code");
}

Result<isa::Instruction> CodeMap::decode(u32 offset) {
  return offset < kFirstWindow ? isa::decode(code_, offset, dialect_) : decode_called(offset);
}

Result<isa::Instruction> CodeMap::decode_called(u32 offset) {
  constexpr u32 kLongestInstruction = 20;
  const size_t window = (offset - kFirstWindow) / kWindowBytes;
  const u32 local = offset % kWindowBytes;
  if (window >= called_.size() || local + kLongestInstruction >= kWindowBytes) {
    return fail(ErrorKind::LimitExceeded, "called code is longer than {} bytes", kWindowBytes);
  }
  CalledCode& called = called_[window];
  std::vector<std::byte>& bytes = called.bytes;
  const size_t known = bytes.size();
  // A dword at a time, since the mapping may end with the last instruction.
  std::array<std::byte, 4> word{};
  while (bytes.size() < local + kLongestInstruction &&
         memory_->read(called.address + bytes.size(), word) == ReadStatus::Ok) {
    bytes.insert(bytes.end(), word.begin(), word.end());
  }
  auto instruction = isa::decode(bytes, local, dialect_);
  if (!instruction) {
    instruction.error().message += fmt::format(", in the code called at {:#x}", called.address);
    return instruction;
  }
  bytes.resize(std::max<size_t>(known, instruction->next_offset()));
  instruction->offset = offset;
  return instruction;
}

}  // namespace relane::lift
