#pragma once

#include <array>
#include <string_view>

#include "relane/shader.hpp"
#include "support/bits.hpp"

namespace relane::isa {

/// An operation, by its meaning, under its gfx10 name where it has one. The VOP2, VOP3, SDWA and
/// DPP forms of an operation share an enumerator.
enum class Opcode : u16 {
#define OP(name, ...) name,
#include "isa/opcodes.inc"
#undef OP
};

inline constexpr u32 kOpcodeCount = static_cast<u32>(Opcode::exp) + 1;

enum class Encoding : u8 {
  Sop2,
  Sopk,
  Sop1,
  Sopc,
  Sopp,
  Smem,  ///< SMRD on gfx7.
  Vop2,
  Vop1,
  Vopc,
  Vop3,
  Vop3p,
  Vintrp,
  Ds,
  Mubuf,
  Mtbuf,
  Mimg,
  Flat,
  Global,
  Scratch,
  Exp,
};

/// How an operation reads an operand. It decides the operand's size and what a constant means.
enum class Type : u8 {
  None,
  B16,
  I16,
  U16,
  F16,
  B32,
  I32,
  U32,
  F32,
  B64,
  I64,
  U64,
  F64,
  PkI16,  ///< Two 16-bit values in a dword.
  PkU16,
  PkF16,
  Mask,  ///< A bit for each lane: one scalar register in wave32, two in wave64.
  B128,
};

/// One shift and test, once it is inlined.
constexpr bool is_among(Type type, const std::array<Type, 4>& types) {
  const auto bit = [](Type each) { return 1U << static_cast<u32>(each); };
  return (bit(type) & (bit(types[0]) | bit(types[1]) | bit(types[2]) | bit(types[3]))) != 0;
}
constexpr bool is_16_bit(Type type) { return type >= Type::B16 && type <= Type::F16; }
constexpr bool is_64_bit(Type type) { return type >= Type::B64 && type <= Type::F64; }
constexpr bool is_packed(Type type) { return type >= Type::PkI16 && type <= Type::PkF16; }
constexpr bool is_float(Type type) {
  return is_among(type, {Type::F16, Type::F32, Type::F64, Type::PkF16});
}
constexpr bool is_signed(Type type) {
  return is_among(type, {Type::I16, Type::I32, Type::I64, Type::PkI16});
}

/// Which handler an operation needs. The comments name the OpcodeInfo fields that it is told by.
enum class Family : u8 {
  Hint,     ///< Waits, cache control, tracing: nothing that a program can observe.
  Control,  ///< `flow`, and s_getpc_b64.
  System,   ///< Barriers, messages, hardware registers, modes, clocks, GWS, forks.
  ScalarAlu,
  ScalarCompare,  ///< `condition`, `src[0]`; s_cmp and s_cmpk.
  SaveExec,       ///< `logic` of src0 and EXEC; kResultToDst for the wrexec forms.
  VectorAlu,
  VectorCompare,  ///< `condition`, `src[0]`, kWritesExec, kSignalling.
  CrossLane,      ///< Lane reads and writes, permutes, swizzles, ds_append and ds_consume.
  Interpolate,
  Export,
  Load,        ///< `space`, `bytes` or `components`, and the memory traits.
  Store,       ///< As Load.
  Atomic,      ///< `space`, `atomic`, `bytes`; it returns a value if it has a `dst`.
  Sample,      ///< The sample traits; gathers too.
  ImageQuery,  ///< image_get_resinfo and image_get_lod.
  RayIntersect,
};

enum class Flow : u8 {
  Next,
  Branch,       ///< To Instruction::branch_target().
  Conditional,  ///< To Instruction::branch_target(), or on to the next instruction.
  Jump,         ///< To the address in src0: a return or a jump table. Or as a fork or join says.
  Call,         ///< To the address in src0, or without one to Instruction::branch_target().
  End,
};

/// A set of the outcomes for which a comparison holds: less 1, equal 2, greater 4, unordered 8.
enum class Condition : u8 {
  False,
  Lt,
  Eq,
  Le,
  Gt,
  Lg,  ///< Also an integer's "not equal".
  Ge,
  Ordered,
  Unordered,
  Nge,
  Nlg,
  Ngt,
  Nle,
  Neq,
  Nlt,
  True,
  Class,  ///< src0 is in one of the float classes that src1 lists.
};

/// N1 inverts the first operand, src0; N2 the second, EXEC.
enum class Logic : u8 { And, Or, Xor, Nand, Nor, Xnor, AndN1, AndN2, OrN1, OrN2 };

enum class AtomicOp : u8 {
  Swap,
  CompareSwap,  ///< LDS compares with data() and stores data2(); others store data's first half.
  Add,
  Sub,
  ReverseSub,
  ClampedSub,
  SMin,
  UMin,
  SMax,
  UMax,
  And,
  Or,
  Xor,
  Inc,
  Dec,
  MaskOr,
  Wrap,
  ConditionalSwap,
  FCompareSwap,
  FAdd,
  FMin,
  FMax,
};

enum class Space : u8 {
  None,
  Scalar,
  ScalarBuffer,
  ScalarScratch,
  Lds,  ///< GDS, if Instruction::gds is set.
  Buffer,
  Flat,
  Global,
  Scratch,
  Image,
};

enum Trait : u32 {
  kReadsScc = 1U << 0,
  kWritesScc = 1U << 1,
  kWritesExec = 1U << 2,
  kReadsM0 = 1U << 3,
  kCarryOut = 1U << 4,     ///< Also writes a lane mask to `sdst`.
  kAccumulates = 1U << 5,  ///< The old `dst` follows the other sources.
  kScalarDst = 1U << 6,    ///< A vector instruction whose `dst` is an SGPR.
  kIndexedSrc = 1U << 7,   ///< M0 is added to src0's register number.
  kIndexedDst = 1U << 8,
  kLiteralSrc1 = 1U << 9,  ///< src1 is a literal that the encoding implies, as in v_madmk_f32.
  kLiteralSrc2 = 1U << 10,
  kSignalling = 1U << 11,   ///< v_cmps: differs only in the exception flags.
  kResultToDst = 1U << 12,  ///< `dst` receives the new EXEC, not the old one.

  // Loads, stores and atomics.
  kSigned = 1U << 13,    ///< Sign-extends what it loads.
  kD16 = 1U << 14,       ///< Values take half a register each.
  kHigh = 1U << 15,      ///< Uses the register's upper half.
  kFormat = 1U << 16,    ///< Converts `components` values by the descriptor's format,
  kTyped = 1U << 17,     ///< or by the instruction's.
  kPair = 1U << 18,      ///< LDS: two accesses, offset0() and offset1() times `bytes` on,
  kStride64 = 1U << 19,  ///< times 64.
  kSrc2 = 1U << 20,      ///< LDS: the operand comes from LDS too.
  kAddTid = 1U << 21,    ///< The address is four times the lane's number.
  kReturns = 1U << 22,   ///< LDS atomics; others return a value when GLC is set.
  kMip = 1U << 23,       ///< Images: the address ends with a mip level.
  kPacked = 1U << 24,    ///< Images: no format conversion.
  kMsaa = 1U << 25,
};

/// What a sample's address holds besides coordinates, in this order: offset, bias, reference,
/// derivatives, (coordinates), then level or clamp.
enum SampleTrait : u16 {
  kSampleOffset = 1U << 0,
  kSampleBias = 1U << 1,
  kSampleCompare = 1U << 2,
  kSampleDerivatives = 1U << 3,
  kSampleLod = 1U << 4,
  kSampleClamp = 1U << 5,
  kSampleLodZero = 1U << 6,
  kSampleCoarse = 1U << 7,  ///< With kSampleDerivatives: the _cd forms.
  kSampleG16 = 1U << 8,     ///< With kSampleDerivatives: they are 16 bits each.
  kSampleGather = 1U << 9,
  kSampleHorizontal = 1U << 10,  ///< With kSampleGather: four texels in a row.
};

/// They only say where a vector operation's operands are.
inline constexpr u32 kOperandTraits = kCarryOut | kAccumulates | kLiteralSrc1 | kLiteralSrc2;

struct OpcodeInfo {
  Family family = Family::Hint;
  Flow flow = Flow::Next;
  Type dst = Type::None;
  std::array<Type, 3> src{};
  Condition condition = Condition::False;
  Logic logic = Logic::And;
  AtomicOp atomic = AtomicOp::Swap;
  Space space = Space::None;
  /// The size of one access. 0 for formatted accesses and images.
  u8 bytes = 0;
  u8 components = 0;
  /// Vector arithmetic or a compare, on whole dwords and masks, that has no other operand or
  /// effect.
  bool plain = false;
  u16 sample = 0;
  u32 traits = 0;

  constexpr bool has(Trait trait) const { return (traits & trait) != 0; }
  constexpr bool has(SampleTrait trait) const { return (sample & trait) != 0; }
};

/// The families and traits that some code has, so that a search for a rare one can be skipped.
struct Repertoire {
  u32 families = 0;
  u32 traits = 0;

  constexpr void add(const OpcodeInfo& info) {
    families |= 1U << static_cast<u32>(info.family);
    traits |= info.traits;
  }
  constexpr bool has(Family family) const { return test_bit(families, static_cast<u32>(family)); }
  constexpr bool has(Trait trait) const { return (traits & trait) != 0; }
};

extern const std::array<OpcodeInfo, kOpcodeCount> kOpcodeInfo;

inline const OpcodeInfo& info_of(Opcode opcode) { return kOpcodeInfo[static_cast<u32>(opcode)]; }

/// The enumerator's name.
std::string_view mnemonic(Opcode opcode);
/// The name that `arch`'s assembly uses, which differs for a few gfx7 operations.
std::string_view mnemonic(Opcode opcode, Arch arch);

bool exists_on(Opcode opcode, Arch arch);

}  // namespace relane::isa
