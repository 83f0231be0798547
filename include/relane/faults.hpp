#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "relane/export.h"

namespace relane {

/// What a shader could not do. Values are only ever appended.
enum class FaultKind : std::uint32_t {
  /// The page table lacks a page, so a load gave zero or a store vanished. The value is the
  /// address.
  UnmappedPage = 1,
  /// An index lay past the part of a table that `resolve` read, which `Host::max_table_entries`
  /// sets. The value is the index.
  IndexPastTable,
  /// A jump went to code that was not translated, and the wave ended. The value is the address.
  UnknownJumpTarget,
  /// The driver ended a loop early. The offset is that of the outermost loop around it.
  LoopCutShort,
  /// An access met a V# type, flag, format or select whose effect is reserved or unknown. The value
  /// has the bits of the V#'s fourth dword that the access heeds.
  UnsupportedBuffer,
  /// An index picked a T# or S# that is not bound, so a load gave zero or a store vanished: its
  /// texels are unmapped, or it would be refused if it were not in a table. The value is the index,
  /// or the first dword of one in a heap.
  UnusableDescriptor,
  /// Not all of a wave met for an operation across lanes: the subgroup had not reconverged, or was
  /// not of `Module::subgroup_size`. The value is how many invocations did.
  SplitSubgroup,
  /// Tessellation made more primitives than `BindingKind::Rings` has room for, so the later ones
  /// were not drawn. The value is the size in bytes that would do.
  RingsTooSmall,
  /// The wave called its trap handler or halted for a debugger, and went on without. The value is
  /// the trap's number.
  Trap,
  /// The `DescriptorHeap` lacks a T# or S#, so a load gave zero or a store vanished. The value is
  /// its first two dwords, and `read_missing_descriptors` gives all of it.
  MissingDescriptor,
  /// No error: the shader wrote at this address, and perhaps at others, past the range of a V#
  /// that has no bounds check.
  WritePastBuffer,
};

/// One record of a fault buffer, as the shader writes it.
struct Fault {
  /// Zero in an empty record.
  FaultKind kind{};
  /// Of the guest instruction, in bytes from the start of the code.
  std::uint32_t offset = 0;
  std::uint64_t value = 0;

  bool operator==(const Fault&) const = default;
};

/// A fault buffer is an array of records, which the caller clears to zero. The first fault to
/// reach a record keeps it. Each kind has a record of its own, and unmapped pages share the rest by
/// their page numbers, so one that finds its record taken is recorded by a later run.
inline constexpr std::uint32_t kFaultKindRecords = 16;
inline constexpr std::uint32_t kFaultPageRecords = 1024;
inline constexpr std::uint32_t kFaultBufferBytes =
    (kFaultKindRecords + kFaultPageRecords) * sizeof(Fault);

/// The faults in a copy of a fault buffer, with the unmapped pages last.
RELANE_API std::vector<Fault> read_faults(std::span<const std::byte> buffer);

/// One line for a person.
RELANE_API std::string describe(const Fault& fault);

}  // namespace relane
