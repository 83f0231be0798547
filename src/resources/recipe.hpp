// What `resolve` does for each draw. A shader finds its descriptors by loading through its user
// data, but Vulkan needs them bound before it runs. So `trace` copies those loads, and the
// arithmetic on them, into a recipe: straight-line code for the CPU.
//
// Its operations work on one array of dwords, the temporaries. The array starts with a zero, the
// code's address and the user data; constants and results follow. An operation reads only what
// those before it wrote, and no two write the same temporary.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "ir/liveness.hpp"
#include "resources/image_sources.hpp"

namespace relane::resources {

/// The index of a temporary.
using Temp = u32;

inline constexpr Temp kZeroTemp = 0;
inline constexpr Temp kCodeAddressTemp = 1;
inline constexpr Temp kUserDataTemp = 3;
inline constexpr Temp kNoTemp = ~0U;

/// With more pointers than this, kPointersMeet is set without comparing them.
inline constexpr u32 kMostComparedPointers = 32;

enum class OperationKind : u8 {
  Load,        ///< in: the halves of two numbers whose sum is the address
  BufferLoad,  ///< in: a V#'s first three dwords, and the offset
  Compute,     ///< in: the operands
  Compute64,   ///< in: the halves of two operands
  DrawValue,   ///< in: which, and its default
};

struct Operation {
  OperationKind kind = OperationKind::Compute;
  ir::Op op = ir::Op::None;
  /// How many temps it writes, from `out` on.
  u16 count = 1;
  Temp out = 0;
  std::array<Temp, 4> in{};
  /// A load that is left to the shader if a buffer store may have changed what it reads.
  bool follows_store = false;

  bool loads() const { return kind <= OperationKind::BufferLoad; }
};

/// One V#, and how the accesses that share its binding use it.
struct BufferUse {
  std::array<Temp, 4> words{};
  bool scalar = false;
  bool indexed = false;
  /// It is made from the code's address and constants, so it has one shape in every draw.
  bool lies_in_code = false;

  bool read = false;
  bool written = false;
  bool coherent = false;
  /// Some scalar load can run after a store through a bound buffer.
  bool follows_store = false;
  /// Some access converts by a format; and some by the descriptor's.
  bool formatted = false;
  bool uses_format = false;
  bool may_be_scratch = false;
  bool may_be_uniform = false;
  bool variable_offset = false;
  bool variable_scalar_offset = false;
  /// The widest single access that the host could be asked for.
  u8 widest = 4;
  /// The bits that must be clear where the binding starts, for the sake of 64-bit atomics.
  u8 alignment_mask = 0;
  /// Where the furthest constant offset ends, leaving out an element in the descriptor's format.
  u64 reach = 0;
};

/// A value whose alignment lets accesses be wider.
struct AlignmentUse {
  ir::Value value;
  Temp temp = 0;
  /// More alignment than this would change nothing.
  u32 wanted_log2 = 0;
};

struct Recipe {
  /// Tells this shader's keys from those of others.
  u64 identity = 0;
  Arch arch = Arch::Gfx700;
  u32 user_data_count = 0;
  /// The temps before any operation has run.
  std::vector<u32> initial_temps;
  std::vector<Operation> operations;
  /// The operations from here on belong to tables of descriptors, and run once for each entry.
  u32 first_table_operation = 0;
  ImageRecipe images;
  std::vector<BufferUse> buffers;
  std::vector<AlignmentUse> alignments;
  /// The temps that the shader itself reads. They open the constants, followed by two words for
  /// each buffer, a bit for each descriptor source that says it is a null T#, and then all temps if
  /// some load is left to the GPU.
  std::vector<Temp> shader_temps;
  /// A pointer and a buffer may reach the same bytes, and one of the two is written.
  bool pointers_alias = false;
  /// In a group of one wave that writes through a pointer, the low temp of each pointer that it
  /// starts from. Those that it writes through come first.
  std::vector<Temp> pointers;
  u32 written_pointers = 0;

  // For `specialise`, by instruction.
  /// The temp of a value's first dword, or of a B64's low half.
  SmallVector<Temp, 1> temp_of;
  /// For an access through a V# that `resolve` finds, its index in `buffers`.
  SmallVector<u16, 1> buffer_of;
  /// What the shader still needs when every load of the recipe succeeds.
  std::optional<ir::Liveness> live;
  /// Descriptors that are operands of live instructions, yet not live themselves.
  SmallVector<ir::Value, 8> resolved_operands;

  static constexpr u16 kNoBuffer = 0xffff;

  /// Where one dword of a descriptor is. It has to be an operand of a buffer access or of
  /// DescriptorWords, and known.
  Temp temp(const ir::Function& function, ir::Value vector, u32 index) const;

  u32 buffer_constants(u32 buffer) const {
    return static_cast<u32>(shader_temps.size()) + 2 * buffer;
  }
  u32 null_constants() const { return buffer_constants(static_cast<u32>(buffers.size())); }
  u32 first_temp_constant() const {
    return null_constants() + divide_up(static_cast<u32>(images.sources.size()), 32U);
  }
};

}  // namespace relane::resources
