// The IR's operations. Each row of ops/*.def gives:
// - the result: a fixed type, that of the First or Second operand, or one Given by the builder;
// - a letter for each operand: b Bool, w B32, d B64, = the result's type, 1 the first operand's
//   type, * any type, ? any type or absent;
// - what its immediate holds;
// - the properties, which are all that the general passes know about an operation.
#pragma once

#include <array>
#include <string_view>

#include "support/bits.hpp"

namespace relane::ir {

enum class Op : u8 {
#define RELANE_OP(name, ...) name,
#include "ir/ops/all.def"
#undef RELANE_OP
};

// The order of the rows means nothing: ask for a property.
bool operator<(Op, Op) = delete;
bool operator<=(Op, Op) = delete;
bool operator>(Op, Op) = delete;
bool operator>=(Op, Op) = delete;

/// Constants stand outside the region tree, so a walk over it passes them by. None is index 0.
constexpr bool is_constant(Op op) { return op == Op::None || op == Op::Const || op == Op::Undef; }

/// Depends on its operands alone, so equal instructions are merged.
inline constexpr u32 kPure = 1 << 0;
/// Kept even when its result is unused.
inline constexpr u32 kEffect = 1 << 1;
/// Does nothing, and gives an undefined result, in lanes where its first operand is false.
inline constexpr u32 kPredicated = 1 << 2;
/// May differ between lanes even when its operands do not.
inline constexpr u32 kVarying = 1 << 3;
/// The same in all lanes of a wave whatever its operands, but not in all waves.
inline constexpr u32 kPerWave = 1 << 4;
/// Reads the operands of other lanes.
inline constexpr u32 kCrossLane = 1 << 5;
/// Takes derivatives, so all four lanes of a quad must reach it, whatever its predicate.
inline constexpr u32 kNeedsQuad = 1 << 6;
/// Its first two operands may be swapped.
inline constexpr u32 kCommutes = 1 << 7;
/// Part of the region tree.
inline constexpr u32 kControl = 1 << 8;
inline constexpr u32 kTakesFloat = 1 << 9;
inline constexpr u32 kGivesFloat = 1 << 10;
inline constexpr u32 kFloat = kTakesFloat | kGivesFloat;
/// Arithmetic on integers or on masks.
inline constexpr u32 kInteger = 1 << 11;
/// Integer arithmetic that takes a B64 as well as a B32.
inline constexpr u32 kAnyWidth = 1 << 12;
inline constexpr u32 kBitwise = 1 << 13;
inline constexpr u32 kShift = 1 << 14;
/// Picks, joins or splits values, and changes no bit of them.
inline constexpr u32 kRegroups = 1 << 15;
/// Given at launch, and the same however lanes are put into waves.
inline constexpr u32 kLaunchValue = 1 << 16;
/// Depends on the lane's place in its wave, or the wave's in its workgroup.
inline constexpr u32 kNamesLane = 1 << 17;
/// Beside kCrossLane: the other lanes are those of its quad.
inline constexpr u32 kWithinQuad = 1 << 18;
/// Orders the accesses before it against those after it.
inline constexpr u32 kSynchronises = 1 << 19;
/// Reaches memory by an address, which is its second operand.
inline constexpr u32 kAccess = 1 << 20;
/// Goes through a V#, or a T#. Specialising replaces these.
inline constexpr u32 kBufferAccess = 1 << 21;
inline constexpr u32 kGuestImage = 1 << 22;
/// Reaches one texel of a host image, with no sampler.
inline constexpr u32 kTexelAccess = 1 << 23;
/// Occurs only where the header has that grouping, host stage or form. The verifier checks them.
inline constexpr u32 kNeedsWorkgroup = 1 << 24;
inline constexpr u32 kNeedsFragment = 1 << 25;
inline constexpr u32 kNeedsWave = 1 << 26;

/// What `Inst::imm` holds. ir/text/immediates.cpp has the fields of each.
enum class Immediate : u8 {
  None,
  Number,
  /// The index of another marker of its region.
  Marker,
  Op,
  Barrier,
  Wait,
  Fault,
  Packing,
  Access,
  Buffer,
  GuestImage,
  Shape,
  Sample,
  Atomic,
  System,
  Varying,
  Output,
  Link,
  Array,
};

/// The fixed types are numbered as ir::Scalar numbers them.
enum class ResultRule : u8 { Void, Bool, B32, B64, First, Second, Given };

struct OpInfo {
  std::string_view name;
  std::string_view operands;
  ResultRule result;
  Immediate immediate;
};

inline constexpr OpInfo kOpInfo[] = {
#define RELANE_OP(name, result, operands, immediate, properties) \
  {#name, operands, ResultRule::result, Immediate::immediate},
#include "ir/ops/all.def"
#undef RELANE_OP
};
inline constexpr u32 kOpCount = std::size(kOpInfo);

/// Apart from the rest, since nearly every pass reads them for every instruction.
inline constexpr u32 kOpProperties[] = {
#define RELANE_OP(name, result, operands, immediate, properties) (properties),
#include "ir/ops/all.def"
#undef RELANE_OP
};

inline constexpr ResultRule kResultRules[] = {
#define RELANE_OP(name, result, ...) ResultRule::result,
#include "ir/ops/all.def"
#undef RELANE_OP
};

/// Which of the files in ops/ an operation comes from.
enum class Group : u8 { Core, Arithmetic, Memory, Image, Stage, Private, Routine, Usc };

inline constexpr Group kOpGroup[] = {
#define RELANE_OP(...) Group::Core,
#include "ir/ops/core.def"
#undef RELANE_OP
#define RELANE_OP(...) Group::Arithmetic,
#include "ir/ops/arithmetic.def"
#undef RELANE_OP
#define RELANE_OP(...) Group::Memory,
#include "ir/ops/memory.def"
#undef RELANE_OP
#define RELANE_OP(...) Group::Image,
#include "ir/ops/image.def"
#undef RELANE_OP
#define RELANE_OP(...) Group::Stage,
#include "ir/ops/stage.def"
#undef RELANE_OP
#define RELANE_OP(...) Group::Private,
#include "ir/ops/private.def"
#undef RELANE_OP
#define RELANE_OP(...) Group::Routine,
#include "ir/ops/routine.def"
#undef RELANE_OP
#define RELANE_OP(...) Group::Usc,
#include "ir/ops/usc.def"
#undef RELANE_OP
};

constexpr Group group_of(Op op) { return kOpGroup[static_cast<u8>(op)]; }
constexpr const OpInfo& info(Op op) { return kOpInfo[static_cast<u8>(op)]; }
constexpr ResultRule result_rule(Op op) { return kResultRules[static_cast<u8>(op)]; }
constexpr u32 properties_of(Op op) { return kOpProperties[static_cast<u8>(op)]; }
/// Whether `op` has any of `properties`.
constexpr bool has(Op op, u32 properties) { return (properties_of(op) & properties) != 0; }

}  // namespace relane::ir
