// A whole shader as one flat array of SSA instructions. docs/ir.md is the contract.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <initializer_list>
#include <optional>
#include <vector>

#include "ir/op.hpp"
#include "ir/stage.hpp"
#include "support/bits.hpp"
#include "support/small_vector.hpp"

namespace relane::ir {

/// Types are sizes: the operation says whether bits are a float, and signed or not.
enum class Scalar : u8 { Void, Bool, B32, B64 };

struct Type {
  Scalar scalar = Scalar::Void;
  u8 count = 1;

  constexpr Type element() const { return {scalar, 1}; }
  /// One comparison, where the default would make two.
  constexpr bool operator==(const Type& other) const {
    return std::bit_cast<u16>(*this) == std::bit_cast<u16>(other);
  }
};

inline constexpr Type kVoid{Scalar::Void};
inline constexpr Type kBool{Scalar::Bool};
inline constexpr Type kB32{Scalar::B32};
inline constexpr Type kB64{Scalar::B64};
inline constexpr u32 kMaxComponents = 16;

constexpr Type vector_of(Type element, u32 count) {
  return {element.scalar, static_cast<u8>(count)};
}

/// An instruction's index, which is also the name of its result. Index 0 means none.
struct Value {
  u32 id = 0;

  constexpr explicit operator bool() const { return id != 0; }
  constexpr bool operator==(const Value&) const = default;
};

/// A float operation that must not be contracted or reassociated.
inline constexpr u8 kExact = 1 << 0;
/// An FMad that may round once or twice, whatever the caller allows.
inline constexpr u8 kMayFuse = 1 << 1;
/// A float operation that must take and give denormals. With neither this nor the next, it may do
/// as the host does.
inline constexpr u8 kKeepDenormals = 1 << 2;
/// An f32 operation whose result is a zero if, rounded with no lower bound on its exponent, it is
/// below the normal numbers. An FMad's product is too.
inline constexpr u8 kFlushes = 1 << 3;
/// Beside kFlushes: the host's own operation does that.
inline constexpr u8 kHostFlushes = 1 << 4;
inline constexpr u8 kDenormalFlags = kKeepDenormals | kFlushes | kHostFlushes;
/// On the first LoopPhi of a loop that lanes leave one by one: it is the lanes still in the loop.
inline constexpr u8 kStillLooping = 1 << 7;

/// A barrier's `imm` where no other memory than LDS needs ordering.
inline constexpr u32 kOrdersSharedOnly = 1;

struct Inst {
  Op op = Op::None;
  u8 flags = 0;
  Type type;
  u32 imm = 0;
  /// Absent operands come last.
  std::array<Value, 4> args{};
};
static_assert(sizeof(Inst) == 24, "value numbering hashes an instruction as three words");

/// What a function counts on the host's f32 arithmetic to do with denormals.
enum class HostDenormals : u8 { Unknown, Kept, ResultsFlushed, Flushed };

/// Whose control flow a function has.
enum class Form : u8 {
  /// The guest wave's: the guest's conditions are uniform, and cross-lane operations span that
  /// wave.
  Wave,
  /// One lane's. Nothing crosses lanes but within a quad.
  Lane,
  /// A host invocation's, which may hold several lanes. Cross-lane operations span the subgroup.
  Host,
};

/// The largest set of lanes that the host starts together, and so the most that a wave can hold.
enum class Grouping : u8 { Lane, Quad, Workgroup };

/// The Vulkan stage that runs the function.
enum class HostStage : u8 { Compute, Vertex, Fragment, TessControl, TessEval, Geometry, Mesh };

/// Whether the stage has workgroups with shared memory.
constexpr bool is_dispatched(HostStage stage) {
  return stage == HostStage::Compute || stage == HostStage::Mesh;
}

/// A compute pass may also run lanes that are each a wave by themselves.
constexpr Grouping grouping_of(HostStage stage) {
  switch (stage) {
    case HostStage::Vertex:
    case HostStage::TessEval:
    case HostStage::Geometry: return Grouping::Lane;
    case HostStage::Fragment: return Grouping::Quad;
    default: return Grouping::Workgroup;
  }
}

/// What holds for the whole shader.
struct Header {
  Form form = Form::Wave;
  Grouping grouping = Grouping::Workgroup;
  HostStage stage = HostStage::Compute;
  u32 wave_size = 64;
  std::array<u32, 3> workgroup_size{1, 1, 1};
  u32 shared_bytes = 0;
  /// For each invocation.
  u32 scratch_bytes = 0;
  /// For each invocation, until append_private_lds makes it part of scratch memory.
  u32 private_lds_bytes = 0;
  /// For each workgroup.
  u32 spilled_scratch_bytes = 0;
  HostDenormals denormals32 = HostDenormals::Unknown;
  /// Whether relax_denormals left any request that the host does not meet.
  bool denormals_by_hand = false;
  /// Whether lanes of a wave may reach the same bytes through different pointers.
  bool pointers_meet = false;
  /// Whether it passes data to a later stage before the rasteriser.
  bool feeds_stages = false;
  /// The guest's MODE register on entry.
  u32 mode = 0;
  PixelModes pixel;
  ViewportModes viewport;
  PrimitiveModes primitives;

  u32 thread_count() const { return workgroup_size[0] * workgroup_size[1] * workgroup_size[2]; }
};

inline constexpr u32 kNoOffset = ~0U;
inline constexpr u32 kMaxInstructions = 1U << 22;

struct Function {
  Header header;
  SmallVector<Inst, 0> code;
  /// For each instruction, the offset of the guest instruction that it came from.
  SmallVector<u32, 0> offsets;
  /// The operations that may occur in `code`, so that a pass with no work is skipped.
  std::array<bool, kOpCount> ops{};
  /// Each instruction that is neither pure nor control, in order: accesses, barriers and outputs.
  SmallVector<Value, 0> events;
  /// A pass gave up at kMaxInstructions and left the function empty. A back end refuses it.
  bool too_large = false;

  /// Appends an instruction as it is. Only the builder and the parser do that.
  Value append(const Inst& inst, u32 offset) {
    const Value value{size()};
    code.push_back(inst);
    offsets.push_back(offset);
    ops[static_cast<u8>(inst.op)] = true;
    if (!has(inst.op, kPure | kControl) && value) events.push_back(value);
    return value;
  }

  const Inst& operator[](Value value) const { return code[value.id]; }
  u32 size() const { return static_cast<u32>(code.size()); }
  bool uses(Op op) const { return ops[static_cast<u8>(op)]; }
  bool uses_any(std::initializer_list<Op> some) const {
    return std::ranges::any_of(some, [&](Op op) { return uses(op); });
  }

  /// The bits of a Bool or B32 constant.
  std::optional<u32> constant(Value value) const {
    const Inst& inst = code[value.id];
    return inst.op == Op::Const ? std::optional(inst.imm) : std::nullopt;
  }
  bool is_constant(Value value, u32 bits) const {
    return code[value.id].op == Op::Const && code[value.id].imm == bits;
  }
  std::optional<u64> constant64(Value value) const {
    const Inst& inst = code[value.id];
    if (inst.op != Op::Pack) return std::nullopt;
    const auto low = constant(inst.args[0]);
    const auto high = constant(inst.args[1]);
    return low && high ? std::optional(join_halves(*low, *high)) : std::nullopt;
  }
};

/// A value for each instruction of a function.
template <typename T>
class ValueMap {
 public:
  explicit ValueMap(const Function& function, T initial = {}) : items_(function.size(), initial) {}

  T& operator[](Value value) { return items_[value.id]; }
  const T& operator[](Value value) const { return items_[value.id]; }

 private:
  SmallVector<T, std::clamp<size_t>(2048 / sizeof(T), 160, 512)> items_;
};

}  // namespace relane::ir
