// Machine code on its way to bytes, and the passes that take it there, in order.
#pragma once

#include <vector>

#include "relane/error.hpp"
#include "usc/isa.hpp"

namespace relane::usc {

/// A loop is Loop, its body, Break, the copies for the next trip, and EndLoop.
enum class Marker : u8 { None, If, Else, EndIf, Loop, Break, EndLoop };

/// A group of the machine, or a marker of structured control flow.
struct Statement {
  Marker marker = Marker::None;
  /// For If and Break, a test that sets the predicate where their condition is zero. Other markers
  /// leave it empty.
  Group group;
  /// An If is entered, or a Break taken, where the condition is zero rather than where it is not.
  bool on_zero = false;
};

/// Virtual registers that must end up consecutive.
struct Range {
  u32 first = 0;
  u32 width = 0;
};

struct Code {
  std::vector<Statement> statements;
  std::vector<Range> ranges;
  /// By virtual register.
  std::vector<u32> range_of;

  Register new_range(u32 width = 1) {
    const auto first = static_cast<u32>(range_of.size());
    range_of.resize(first + width, static_cast<u32>(ranges.size()));
    ranges.push_back({first, width});
    return {Bank::Virtual, first};
  }
};

inline constexpr size_t kMaxStatements = 1 << 16;

constexpr Register literal(u32 bits) { return {Bank::Literal, bits}; }

/// Drops groups whose results nothing reads, as when a negation became a source modifier.
void remove_unread(Code& code);

/// Gives each literal a register, and copies what a source position cannot reach to a temporary.
void legalise_operands(Code& code);

struct Allocation {
  /// With temporaries in the place of virtual registers.
  Code code;
  u32 temporaries = 0;
};

/// Gives nothing if `limit` temporaries are too few.
std::optional<Allocation> allocate_registers(const Code& code, u32 limit);

/// Drops the copies that allocation made idle, and joins neighbouring ones.
void merge_copies(Code& code);

/// Waits for each asynchronous operation as late as its registers and control flow allow. A Wait
/// that is there already is a fence: it waits for them all.
void place_waits(Code& code);

struct LinearCode {
  /// Until `assemble`, a branch's offset is the number of the group that it goes to.
  std::vector<Group> groups;
  bool uses_mask_counter = false;
  u32 shortest_path = 0;
  u32 longest_path = 0;
};

/// Turns markers into predicates, or into mask operations on `mask_counter` and branches.
LinearCode lower_control(const Code& code, Register mask_counter);

/// Validates the groups, aligns the last one, resolves branches and encodes.
Result<std::vector<std::byte>> assemble(std::vector<Group> groups);

}  // namespace relane::usc
