#include "relane/faults.hpp"

#include <algorithm>
#include <cstring>

#include "relane/error.hpp"
#include "support/error.hpp"

namespace relane {
namespace {

std::string cause_of(const Fault& fault) {
  switch (fault.kind) {
    case FaultKind::UnmappedPage: return fmt::format("address {:#x} is not mapped", fault.value);
    case FaultKind::IndexPastTable:
      return fmt::format("index {} lies past the table of descriptors that was read", fault.value);
    case FaultKind::UnknownJumpTarget:
      return fmt::format("a jump went to {:#x}, which is not among its known targets", fault.value);
    case FaultKind::UnusableDescriptor:
      return fmt::format(
          "a descriptor picked at run time ({:#x}) is of a kind that is not translated, or has "
          "unmapped texels",
          fault.value);
    case FaultKind::SplitSubgroup:
      return fmt::format("a wave's subgroup had {} invocations, not those that it was made for",
                         fault.value);
    case FaultKind::RingsTooSmall:
      return fmt::format("the draw needs {} bytes of rings", fault.value);
    case FaultKind::Trap:
      return fmt::format("the wave needs a trap handler or a debugger (trap {})", fault.value);
    case FaultKind::MissingDescriptor:
      return fmt::format("the heap lacks the descriptor that starts {:#x}, {:#x}",
                         low_half(fault.value), high_half(fault.value));
    case FaultKind::WritePastBuffer:
      return fmt::format("a write at {:#x} lies past its buffer's range", fault.value);
    case FaultKind::LoopCutShort: return "the driver cut a loop short";
    case FaultKind::UnsupportedBuffer:
      return fmt::format("a buffer has a reserved type, flag, format or select ({:#x})",
                         fault.value);
  }
  return fmt::format("fault {}", static_cast<std::uint32_t>(fault.kind));
}

}  // namespace

std::vector<Fault> read_faults(std::span<const std::byte> buffer) {
  std::vector<Fault> faults;
  const size_t end = std::min<size_t>(buffer.size(), kFaultBufferBytes);
  for (size_t at = 0; at + sizeof(Fault) <= end; at += sizeof(Fault)) {
    Fault fault;
    std::memcpy(&fault, &buffer[at], sizeof fault);
    if (fault.kind != FaultKind{}) faults.push_back(fault);
  }
  return faults;
}

std::string describe(const Fault& fault) {
  Error error{.message = cause_of(fault)};
  if (fault.offset != ~0U) error.offset = fault.offset;
  return describe(error);
}

}  // namespace relane
