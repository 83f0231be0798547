// The PowerVR Rogue USC instruction set, as data. docs/powervr.md draws a group's data path.
#pragma once

#include <array>
#include <initializer_list>
#include <optional>

#include "support/bits.hpp"

namespace relane::usc {

inline constexpr u32 kTaskLanes = 32;
inline constexpr u32 kTemporaryCount = 248;
inline constexpr u32 kVertexInputCount = 248;
inline constexpr u32 kVertexOutputCount = 256;
inline constexpr u32 kPixelOutputCount = 8;
/// A shared or coefficient register from here up can be reached only through an index register.
inline constexpr u32 kDirectRegisterCount = 256;
inline constexpr u32 kSharedCount = 1024;
inline constexpr u32 kMaxInvocations = 128;
inline constexpr u32 kSharedMemoryBytes = 16384;
/// A varying's plane: A, B, C and a pad.
inline constexpr u32 kPlaneSize = 4;
inline constexpr u32 kMaxRepeat = 4;
inline constexpr u32 kMaxBurst = 16;
/// The alpha test state that passes every fragment.
inline constexpr u32 kAlphaTestAlways = 7;

enum class Bank : u8 {
  Special,
  Temporary,
  VertexInput,
  Coefficient,
  Shared,
  AlternateCoefficient,
  Indexed0,
  Indexed1,
  // No hardware has these: a temporary yet to be allocated, and bits yet to be given a register.
  Virtual,
  Literal,
};

struct Register {
  Bank bank = Bank::Special;
  u32 index = 0;

  constexpr Register operator+(u32 offset) const {
    return {bank, index + (is_indexed() ? offset << 3 : offset)};
  }
  constexpr bool is_indexed() const { return bank == Bank::Indexed0 || bank == Bank::Indexed1; }
  constexpr bool operator==(const Register&) const = default;
};

/// In an indexed bank, a register's low three bits name one of these, and the rest is an offset.
enum class IndexedBank : u8 { Temporary, VertexInput, Coefficient, Shared, IndexItself = 5 };

constexpr Register indexed(IndexedBank bank, u32 offset, Bank through = Bank::Indexed0) {
  return {through, (offset << 3) | static_cast<u32>(bank)};
}

inline constexpr Register kIndex0 = indexed(IndexedBank::IndexItself, 0);
inline constexpr Register kIndex1 = indexed(IndexedBank::IndexItself, 1, Bank::Indexed1);
inline constexpr Register kZero{Bank::Special, 0};
inline constexpr Register kOne{Bank::Special, 1};
inline constexpr Register kTwo{Bank::Special, 2};
inline constexpr Register kSignBit{Bank::Special, 141};
inline constexpr Register kAllOnes{Bank::Special, 143};
/// Zero on the hardware's front face.
inline constexpr Register kFaceOrientation{Bank::Special, 44};
/// The lane's place in its task.
inline constexpr Register kInstanceNumber{Bank::Special, 51};
inline constexpr Register kSampleNumber{Bank::Special, 53};
inline constexpr Register kPixelX{Bank::Special, 97};
inline constexpr Register kSampleX{Bank::Special, 98};
inline constexpr Register kPixelY{Bank::Special, 100};
inline constexpr Register kSampleY{Bank::Special, 101};
/// Differs between all the instances that are running, so it picks one's private memory.
inline constexpr Register kLocalInstance{Bank::Special, 112};
/// The pixel's centre, in the coordinates that planes take.
inline constexpr Register kTileX{Bank::Special, 114};
inline constexpr Register kTileY{Bank::Special, 116};
inline constexpr Register kRenderLayer{Bank::Special, 118};

constexpr Register pixel_output(u32 number) {
  return {Bank::Special, number < 4 ? 32 + number : 160 + number};
}

constexpr std::optional<u32> pixel_output_number(Register reg) {
  for (u32 number = 0; number < kPixelOutputCount; ++number) {
    if (reg == pixel_output(number)) return number;
  }
  return std::nullopt;
}

/// The special register that always holds `bits`, if one does.
std::optional<Register> find_constant(u32 bits);
std::optional<u32> constant_value(Register reg);

/// A named run of bits. Its value is the letter that draws it in forms.cpp, so fields that never
/// meet in one form may share a letter.
enum class Field : char {
  // Headers.
  DecodeAssist = 'd',
  Length = 'l',
  Phases = 'p',
  OverlapCheck = 'o',
  Writes = 'w',
  Condition = 'c',
  End = 'e',
  Atomic = 'a',
  Repeat = 'r',
  // Operands.
  Index0 = 'a',
  Bank0 = 'A',
  Index1 = 'b',
  Bank1 = 'B',
  Index2 = 'c',
  Bank2 = 'C',
  Through = 'm',
  // Arithmetic.
  Negate0 = 'A',
  Negate1 = 'B',
  Negate2 = 'C',
  Absolute0 = 'a',
  Absolute1 = 'b',
  Absolute2 = 'c',
  Floor = 'f',  ///< Of the addend in a multiply-add, else of the first source.
  Saturate = 's',
  Signed = 'S',
  CarryIn = 'k',
  // Packing, testing and moving.
  Format = 'F',
  Scale = 'S',  ///< Unpacking a 32-bit integer, it rounds toward zero instead.
  TowardZero = 'z',
  Element = 'E',
  Test = 't',
  TestType = 'T',
  WritesPredicate = 'P',
  LastOfPhase2 = 'L',
  Moved0 = 'm',
  Moved1 = 'M',
  ByteMask = 'k',
  Always = 'y',
  // The back end, and control.
  Counter = 'd',
  Count = 'n',  ///< 0 stands for 16.
  VertexOutput = 'v',
  Position = 'o',
  AddressSource = 'x',
  DataSource = 'D',
  CountSource = 'N',
  DataSize = 'Z',
  Cache = 'h',
  SystemCache = 'H',  ///< Of older cores. PCO leaves it 0.
  AtomicOp = 't',
  Perspective = 'p',
  Target = 'r',
  Plane = 'q',
  WPlane = 'w',
  Lanes = 'u',
  Offset = 'i',  ///< In 2-byte words, from the start of the branch's own group.
  Adjust = 'j',
  When = 'W',
  Lock = 'k',
  Mutex = 'v',
  // Sampling.
  Normalises = 'F',
  Dimensions = 'D',
  LastChannel = 'n',
  LodMode = 'l',
  SampleOutput = 'b',
  SampleOptions = 'O',
  WritesTexel = 'w',
  // Bitwise.
  Marker = 'g',  ///< Imagination's compiler sets it, PCO does not, and the header makes it moot.
  CountShifted = 'x',
  BitCount = 'n',
  FirstShift = 'h',
  Immediate = 'i',
  MaskA = 'a',
  MaskB = 'b',
  Logic = 'l',
  Shift = 'H',
  TestCount = 'x',
  TestNonZero = 'z',
};

/// The values of a form's fields. One that was never set is 0.
class Fields {
 public:
  struct Entry {
    Field field{};
    u32 value = 0;

    constexpr Entry() = default;
    template <typename T>
    constexpr Entry(Field name, T setting) : field(name), value(static_cast<u32>(setting)) {}
  };

  constexpr Fields() = default;
  constexpr Fields(std::initializer_list<Entry> entries) {
    for (const Entry& entry : entries) store(entry);
  }

  template <typename T = u32>
  constexpr T get(Field field) const {
    for (u32 i = 0; i < size_; ++i) {
      if (entries_[i].field == field) return static_cast<T>(entries_[i].value);
    }
    return T{};
  }
  constexpr bool has(Field field) const { return get(field) != 0; }

  template <typename T>
  constexpr void set(Field field, T value) {
    store({field, value});
  }

  constexpr bool operator==(const Fields& other) const {
    return covers(other) && other.covers(*this);
  }

  constexpr const Entry* begin() const { return entries_; }
  constexpr const Entry* end() const { return entries_ + size_; }

 private:
  constexpr void store(Entry entry) {
    u32 i = 0;
    while (i < size_ && entries_[i].field != entry.field) ++i;
    if (i == size_ && entry.value == 0) return;
    if (i == size_) ++size_;
    entries_[i] = entry;
  }

  constexpr bool covers(const Fields& other) const {
    for (const Entry& entry : other) {
      if (get(entry.field) != entry.value) return false;
    }
    return true;
  }

  Entry entries_[10]{};  // No form has more.
  u32 size_ = 0;
};

enum class Opcode : u8 {
  None,
  // Phases 0 and 1 of a main group.
  FAdd,
  FMul,
  FMad,
  FRcp,
  FRsq,
  FLog,
  FExp,
  DerivativeX,
  DerivativeY,
  FineDerivativeX,
  FineDerivativeY,
  Bypass,
  Unpack,
  Add6432,
  IMad32,
  IMad64,
  // Phase 2.
  Pack,
  Test,
  Move,
  // The back end.
  WriteVertex,
  EmitVertex,
  EndTask,
  EmitAndEndTask,
  WriteEmitAndEndTask,
  SaveCoverage,
  DepthFeedback,
  AlphaFeedback,
  Iterate,
  IssueFence,
  Load,
  LoadCounted,
  Store,
  StoreCounted,
  Atomic,
  Sample,
  // Bitwise groups.
  BitBypass,
  BitMask,
  BitImmediate,
  BitShort,
  Logic,
  Shift,
  // Control groups.
  Branch,
  MaskStart,
  MaskElse,
  MaskSet,
  MaskLoop,
  MaskEnd,
  Wait,
  Mutex,
  Nop,
  DirectIterate,
};

struct Operation : Fields {
  Opcode opcode = Opcode::None;

  constexpr Operation() = default;
  constexpr Operation(Opcode code, Fields fields = {}) : Fields(fields), opcode(code) {}
  constexpr explicit operator bool() const { return opcode != Opcode::None; }
  constexpr bool operator==(const Operation&) const = default;
  /// The words or varyings that it moves.
  constexpr u32 count() const { return has(Field::Count) ? get(Field::Count) : kMaxBurst; }
};

enum class PackFormat : u8 {
  U8888 = 0,
  S8888 = 1,
  U1616 = 3,
  S1616 = 4,
  U32 = 6,
  S32 = 7,
  U1010102 = 8,
  F111110 = 12,
  F16F16 = 14,
  Zero = 30,
  One = 31,
};
enum class Test : u8 {
  Zero,
  Positive,
  NotNegative,
  Carry,
  Equal,
  Greater,
  GreaterEqual,
  NotEqual,
  Less,
  LessEqual,
};
enum class TestType : u8 { F32 = 0, U32 = 5, S32 = 6 };
enum class Position : u8 { Pixel, Sample, Centroid };
enum class DataSize : u8 { Byte, Half, Word };
enum class AtomicOp : u8 { Add, Subtract, Exchange, UMin = 4, SMin, UMax, SMax, And, Or, Xor };
/// A task that sleeps goes on once another has released the mutex with a wake-up.
enum class Lock : u8 { Release, ReleaseAndSleep, ReleaseAndWake, Take };
enum class MutexId : u8 { Atomics, Barrier };
enum class BitCount : u8 { Ones, Bypass, TopBit };
enum class FirstShift : u8 { Bypass, Interleave, Reverse, Left };
enum class Logic : u8 { Or, And, Xor, Nor = 4, Nand, Xnor, Bypass };
enum class Shift : u8 { Left, Right, Rotate, SignedRight = 4, SignedFromMask = 6 };
/// What a branch asks of the lanes that meet its group's condition.
enum class Lanes : u8 { Some, None };
/// The test of a mask operation.
enum class When : u8 { Always, Predicate, Never, NotPredicate };
/// Which lanes run a group. All but `EveryLane` also require the lane to be enabled.
enum class Condition : u8 { Enabled, Predicate, EveryLane, NotPredicate };

/// A value inside a main group: phase 0's, phase 1's, the packer's, or the source that is fed
/// through. A 64-bit operation puts its high word in the place of the last.
enum class Feed : u8 { Phase0, Phase1, Pack, Through };

/// A main group's internal selectors, is0 to is5.
struct Routing {
  u8 through = 0;  ///< A source number.
  Feed test_left = Feed::Phase0;
  Feed test_right = Feed::Phase1;
  Feed pack = Feed::Phase0;
  std::array<Feed, 2> results{};

  constexpr bool operator==(const Routing&) const = default;
};

enum class Unit : u8 { Main, Bitwise, Control };

/// Places in a group, in the order that data flows. A control group has only the first, and a
/// bitwise group the first three.
enum Phase : u8 { kPhase0, kPhase1, kPhase2, kTestPhase, kMovePhase, kBackEnd, kPhaseCount };

struct Group {
  Unit unit = Unit::Main;
  Condition condition = Condition::Enabled;
  u8 repeat = 1;
  bool ends = false;
  /// Waits for earlier fragments of the same pixel.
  bool overlap_check = false;
  /// Its lanes take turns, so that each reads what the last wrote to shared memory.
  bool atomic = false;
  /// 2-byte words that align what follows.
  u8 padding = 0;
  Routing routing;
  std::array<Operation, kPhaseCount> phases{};
  std::array<std::optional<Register>, 6> sources{};
  std::array<std::optional<Register>, 2> results{};

  constexpr bool is(Opcode opcode) const {
    return phases[kPhase0].opcode == opcode || phases[kBackEnd].opcode == opcode;
  }
};

/// A branch's reach in bytes, from the start of its group.
constexpr i32 branch_distance(const Operation& branch) {
  return static_cast<i32>(branch.get(Field::Offset) << 1);
}

}  // namespace relane::usc
