// Finds the accesses by which one stage passes data to another.
//
// The hardware gives a wave the offset of its part of each ring, and a reader the offsets of its
// vertices. So an access is to a ring exactly if its address comes from one of those. The hardware
// also fixes each ring's swizzle, since it works out the readers' offsets; a V# can only agree.
#pragma once

#include "ir/access.hpp"
#include "routes/plan.hpp"

namespace relane::routes {

/// isa::Ring's, and LDS where stages share it.
enum class Channel : u8 { EsGs, GsVs, OffChip, Factors, Lds };

/// The channel of an access in a function that `isolate_rings` made.
inline std::optional<Channel> channel_of(const ir::Inst& inst) {
  if (!has(inst.op, ir::kAccess)) return std::nullopt;
  const auto access = ir::Access::unpack(inst.imm);
  const u32 number = access.buffer - u32{ir::kFirstSpecialBuffer};
  if (access.space != ir::Space::Storage || number > static_cast<u32>(Channel::Lds))
    return std::nullopt;
  return static_cast<Channel>(number);
}

/// Where stages are not merged, a vertex's dwords lie this many bytes apart in EsGs, and vertices
/// side by side. Where they are, each vertex's lie together.
inline constexpr u32 kEsGsRowBytes = 256;

/// Whether a geometry thread's output has more than one stream in it.
inline bool has_several_streams(const isa::GeometryState& state) {
  return state.stream_starts[1] < state.output_dwords;
}

/// Every address in GsVs is below this, and is one geometry thread's own.
u32 geometry_window_bytes(const isa::GeometryState& state);

struct RingUse {
  /// What LDS is, if it is not the workgroup's own.
  std::optional<Channel> lds;
  /// The one that a copy shader reads.
  u32 stream = 0;
};

/// Guarantees: no RingAddress is left. Each access to a channel is of one component, at a byte
/// offset into the part that is its workgroup's, or for EsGs and GsVs its primitive's.
Result<ir::Function> isolate_rings(const ir::Function& function, const isa::Launch& launch,
                                   RingUse use);

}  // namespace relane::routes
