// The IR's operations. Each row of ops/*.def gives:
// - the result: a fixed type, that of the First or Second operand, or one Given by the builder;
// - a letter for each operand: b Bool, w B32, d B64, = the result's type, 1 the first operand's
//   type, * any type, ? any type or absent;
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

/// Depends on its operands alone, so equal instructions are merged.
inline constexpr u16 kPure = 1 << 0;
/// Kept even when its result is unused.
inline constexpr u16 kEffect = 1 << 1;
/// Does nothing, and gives an undefined result, in lanes where its first operand is false.
inline constexpr u16 kPredicated = 1 << 2;
/// May differ between lanes even when its operands do not.
inline constexpr u16 kVarying = 1 << 3;
/// The same in all lanes of a wave whatever its operands, but not in all waves.
inline constexpr u16 kPerWave = 1 << 4;
/// Reads the operands of other lanes.
inline constexpr u16 kCrossLane = 1 << 5;
/// Takes derivatives, so all four lanes of a quad must reach it, whatever its predicate.
inline constexpr u16 kNeedsQuad = 1 << 6;
/// Its first two operands may be swapped.
inline constexpr u16 kCommutes = 1 << 7;
/// Part of the region tree.
inline constexpr u16 kControl = 1 << 8;
inline constexpr u16 kTakesFloat = 1 << 9;
inline constexpr u16 kGivesFloat = 1 << 10;
inline constexpr u16 kFloat = kTakesFloat | kGivesFloat;

/// The fixed types are numbered as ir::Scalar numbers them.
enum class ResultRule : u8 { Void, Bool, B32, B64, First, Second, Given };

struct OpInfo {
  std::string_view name;
  std::string_view operands;
  ResultRule result;
};

inline constexpr OpInfo kOpInfo[] = {
#define RELANE_OP(name, result, operands, properties) {#name, operands, ResultRule::result},
#include "ir/ops/all.def"
#undef RELANE_OP
};
inline constexpr u32 kOpCount = std::size(kOpInfo);

/// Apart from the rest, since nearly every pass reads them for every instruction.
inline constexpr u16 kOpProperties[] = {
#define RELANE_OP(name, result, operands, properties) (properties),
#include "ir/ops/all.def"
#undef RELANE_OP
};

/// Which of the files in ops/ an operation comes from.
enum class Group : u8 { Core, Arithmetic, Memory, Image, Stage, Private, Routine };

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
};

constexpr Group group_of(Op op) { return kOpGroup[static_cast<u8>(op)]; }
constexpr const OpInfo& info(Op op) { return kOpInfo[static_cast<u8>(op)]; }
constexpr u16 properties_of(Op op) { return kOpProperties[static_cast<u8>(op)]; }
/// Whether `op` has any of `properties`.
constexpr bool has(Op op, u16 properties) { return (properties_of(op) & properties) != 0; }

}  // namespace relane::ir
