#include "routes/rings.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "ir/liveness.hpp"
#include "ir/memory.hpp"
#include "isa/descriptors/formats.hpp"
#include "routes/inlining.hpp"
#include "support/error.hpp"
#include "support/work.hpp"

namespace relane::routes {
namespace {

using ir::Op;
using ir::Value;

/// A bit for each ring whose offset a value may come from, and this one if on some path it comes
/// from none.
constexpr u8 kFromNoRing = 0x80;

/// Compilers spill SGPRs to the lanes of one VGPR, so each lane has an origin of its own.
u8 origin_in_lane(const ir::Function& function, const ir::ValueMap<u8>& origins, Value vector,
                  Value lane) {
  u8 origin = 0;
  std::set<u32> seen;
  for (SmallVector<Value> pending{vector}; !pending.empty();) {
    WorkBudget::spend(1);
    const Value value = pending.back();
    pending.pop_back();
    const ir::Inst& inst = function[value];
    const auto [x, y, z, w] = inst.args;
    const ir::Inst& test = function[x];
    if (inst.op == Op::Select && test.op == Op::Eq && function[test.args[0]].op == Op::LaneId &&
        function.constant(test.args[1])) {
      pending.push_back(test.args[1] == lane ? y : z);
    } else if (inst.op != Op::Phi && inst.op != Op::LoopPhi && inst.op != Op::Exit) {
      origin |= origins[value];
    } else if (seen.insert(value.id).second) {
      pending.push_back(x);
      pending.push_back(y);
    }
  }
  return origin;
}

u8 origin_of(const ir::Function& function, const ir::ValueMap<u8>& origins, const ir::Inst& inst) {
  const auto [x, y, z, w] = inst.args;
  switch (inst.op) {
    case Op::RingAddress: return static_cast<u8>(1U << inst.imm);
    case Op::Undef: return 0;
    case Op::ReadLane:
      return function.constant(y) ? origin_in_lane(function, origins, x, y) : origins[x];
    case Op::Select: return origins[y] | origins[z];
    case Op::Phi:
    case Op::LoopPhi:
    case Op::Exit: return origins[x] | origins[y];
    default: break;
  }
  if (!has(inst.op, ir::kPure) || inst.type == ir::kBool) return kFromNoRing;
  u8 rings = 0;
  bool is_sure = false;
  for (const Value arg : inst.args) {
    rings |= origins[arg] & ~kFromNoRing;
    is_sure |= origins[arg] != 0 && (origins[arg] & kFromNoRing) == 0;
  }
  return is_sure ? rings : rings | kFromNoRing;
}

ir::ValueMap<u8> find_origins(const ir::Function& function) {
  ir::ValueMap<u8> origins(function);
  for (bool changed = true; changed;) {
    WorkBudget::spend(function.size());
    changed = false;
    for (Value value{1}; value.id < function.size(); ++value.id) {
      const u8 origin = origins[value] | origin_of(function, origins, function[value]);
      changed |= origin != origins[value];
      origins[value] = origin;
    }
    changed &= function.uses(Op::Loop);
  }
  return origins;
}

class RingIsolator {
 public:
  RingIsolator(const ir::Function& function, const isa::Launch& launch, RingUse use)
      : source_(function),
        launch_(launch),
        geometry_(launch.graphics.geometry),
        use_(use),
        origins_(find_origins(function)),
        b_(function.header, function.size()) {}

  Result<ir::Function> run() {
    if (use_.lds) b_.header().shared_bytes = 0;
    inline_function(b_, source_,
                    [&](Value old, const ir::Inst& inst) { return replace(old, inst); });
    if (refusal_) return tl::unexpected(*refusal_);
    return b_.finish_pass(source_);
  }

 private:
  void refuse(std::string message, ErrorKind kind = ErrorKind::Unsupported) {
    if (!refusal_) refusal_ = Error{kind, std::move(message), b_.offset()};
  }

  bool may_be_in_ring(Value old) const { return (origins_[old] & ~kFromNoRing) != 0; }

  /// Whether it could pass data to another wave, or take any, other than through a ring.
  bool shares_guest_memory() const {
    return std::ranges::any_of(source_.events, [&](Value event) {
      const ir::Inst& inst = source_[event];
      if (has(inst.op, ir::kBufferAccess)) {
        return !may_be_in_ring(inst.args[2]) &&
               (has(inst.op, ir::kEffect) || ir::BufferAccess::unpack(inst.imm).coherent);
      }
      if (!has(inst.op, ir::kAccess)) return inst.op == Op::GuestImageWrite;
      const auto access = ir::Access::unpack(inst.imm);
      return ir::has_pointers(access.space) && (inst.op != Op::Load || access.coherent);
    });
  }

  std::optional<Value> replace(Value old, const ir::Inst& inst) {
    if (inst.op == Op::RingAddress) return inst.args[0];
    // The route orders the rings between stages.
    if (inst.op == Op::Fence && !shares_guest_memory_) return b_.op(Op::Wait);
    if (!has(inst.op, ir::kPredicated) || inst.args[0] == ir::Builder::kFalse) return std::nullopt;
    const auto& before = source_[old].args;
    if (has(inst.op, ir::kBufferAccess) && may_be_in_ring(before[2]))
      return through_descriptor(inst, origins_[before[2]]);
    const bool is_plain = has(inst.op, ir::kAccess);
    const ir::Space space = is_plain ? ir::Access::unpack(inst.imm).space : ir::Space::Global;
    if (space == ir::Space::Shared && use_.lds) return in_lds(inst);
    const bool spills = (inst.op == Op::ArrayStore || space == ir::Space::Scratch ||
                         (inst.op == Op::BufferStore && launch_.scratch_bytes != 0)) &&
                        is_surely_in_ring(before[inst.op == Op::BufferStore ? 3 : 2]);
    if (spills) refuse("a ring's offset is kept in memory, where it can't be followed");
    if (is_plain && ir::has_pointers(space) && may_be_in_ring(before[1]))
      refuse("a ring is reached through a pointer");
    return std::nullopt;
  }

  bool is_surely_in_ring(Value old) const {
    return may_be_in_ring(old) && (origins_[old] & kFromNoRing) == 0;
  }

  /// `address_of(offset)` gives the place of the component that lies so far into the access.
  template <typename AddressOf>
  Value split(Channel channel, ir::Inst inst, ir::Access access, AddressOf address_of) {
    access.space = ir::Space::Storage;
    access.buffer = static_cast<u16>(ir::kFirstSpecialBuffer + static_cast<u32>(channel));
    inst.imm = access.pack();
    const Value data = inst.args[2];
    const ir::Type type = data ? b_.type_of(data) : inst.type;
    std::array<Value, ir::kMaxComponents> parts{};
    for (u32 i = 0; i < type.count; ++i) {
      inst.args[1] = address_of(i << access.bytes_log2);
      if (data) inst.args[2] = b_.component(data, i);
      if (inst.op == Op::Store && inst.args[0] != ir::Builder::kFalse)
        check_size(channel, inst.args[1]);
      inst.type = inst.type.element();
      parts[i] = b_.make(inst);
    }
    return inst.op == Op::Store ? Value{} : b_.compose(std::span(parts).first(type.count));
  }

  void check_size(Channel channel, Value address) {
    const std::optional<u32> offset = b_.function().constant(address);
    if (!offset) return;
    const u32 step = isa::traits_of(launch_.arch).merges_stages ? 4 : kEsGsRowBytes;
    if (channel == Channel::EsGs && *offset / step >= geometry_.input_dwords) {
      refuse(fmt::format("this writes dword {} of a vertex, and VGT_ESGS_RING_ITEMSIZE is {}",
                         *offset / step, geometry_.input_dwords),
             ErrorKind::InvalidInput);
    }
    if (channel == Channel::GsVs && *offset / 4 >= geometry_.output_dwords) {
      refuse(
          fmt::format("this writes dword {} of a thread's output, and VGT_GSVS_RING_ITEMSIZE is {}",
                      *offset / 4, geometry_.output_dwords),
          ErrorKind::InvalidInput);
    }
  }

  Value in_lds(const ir::Inst& inst) {
    auto access = ir::Access::unpack(inst.imm);
    const Value first = ir::round_down(b_, inst.args[1], 1U << access.align_log2);
    access.align_log2 = std::min<u8>(access.align_log2, access.bytes_log2);
    return split(*use_.lds, inst, access, [&](u32 offset) { return b_.add(first, offset); });
  }

  bool moves_plain_dwords(ir::BufferAccess access, u32 count) const {
    if (!access.formatted) return true;
    if (!access.typed || access.d16) return false;
    const isa::Format format = isa::instruction_format(access.format, launch_.arch);
    constexpr std::array kWhole{isa::DataFormat::D32, isa::DataFormat::D32_32,
                                isa::DataFormat::D32_32_32, isa::DataFormat::D32_32_32_32};
    return count <= kWhole.size() && format.data == kWhole[count - 1];
  }

  Value through_descriptor(const ir::Inst& inst, u8 origin) {
    const auto how = ir::BufferAccess::unpack(inst.imm);
    const bool stores = inst.op == Op::BufferStore;
    const u32 count = (stores ? b_.type_of(inst.args[3]) : inst.type).count;
    if (!std::has_single_bit(origin)) {
      refuse("this address may or may not be in a ring");
    } else if (inst.op == Op::BufferAtomic || how.indexed || how.addr64 ||
               !moves_plain_dwords(how, count)) {
      refuse("a ring can only be loaded and stored by offset, with no conversion");
    }
    if (refusal_) return stores ? Value{} : b_.undef(inst.type);

    const auto channel = static_cast<Channel>(std::countr_zero(origin));
    const Value swizzled = b_.component(inst.args[2], 1);
    const Value scalar = b_.component(inst.args[2], 2);
    ir::Access access{.bytes_log2 = how.bytes_log2};
    if (isa::traits_of(launch_.arch).aligns_buffer_accesses) access.align_log2 = access.bytes_log2;
    const ir::Inst plain{.op = stores ? Op::Store : Op::Load,
                         .type = inst.type,
                         .args = {inst.args[0], {}, inst.args[3]}};
    return split(channel, plain, access, [&](u32 offset) {
      const Value within = b_.add(swizzled, offset);
      if (channel == Channel::GsVs) return in_geometry_output(inst.args[1], within, scalar, stores);
      if (channel != Channel::EsGs || !stores) return b_.add(within, scalar);
      return b_.add(b_.bit_or(b_.mul(b_.shr(within, 2), kEsGsRowBytes), b_.bit_and(within, 3)),
                    scalar);
    });
  }

  /// The ring has sixteen threads' dwords side by side. A writer's V# swizzles them so, and a
  /// reader counts them itself.
  Value in_geometry_output(Value descriptor, Value within, Value scalar, bool stores) {
    const auto unswizzled = [&](Value bytes) {
      return b_.bit_or(b_.shl(b_.shr(bytes, 6), 2), b_.bit_and(bytes, 3));
    };
    Value own = stores ? b_.add(within, unswizzled(scalar)) : unswizzled(b_.add(within, scalar));
    if (!has_several_streams(geometry_)) return own;
    // A writer picks its stream by its V#'s base, which lies a wave's worth of the earlier streams
    // past the reader's. Only that difference matters, so the window wraps.
    const u32 wave_dword_log2 = static_cast<u32>(std::countr_zero(4 * launch_.wave_size));
    own = b_.add(own, b_.shl(b_.shr(b_.component(descriptor, 0), wave_dword_log2), 2));
    if (!stores) own = b_.add(own, 4 * geometry_.stream_starts[use_.stream]);
    return b_.bit_and(own, geometry_window_bytes(geometry_) - 1);
  }

  const ir::Function& source_;
  const isa::Launch& launch_;
  const isa::GeometryState& geometry_;
  RingUse use_;
  ir::ValueMap<u8> origins_;
  bool shares_guest_memory_ = shares_guest_memory();
  ir::Builder b_;
  std::optional<Error> refusal_;
};

}  // namespace

u32 geometry_window_bytes(const isa::GeometryState& state) {
  const u32 dwords = std::max(state.output_dwords, 1U);
  return 4 * (has_several_streams(state) ? std::bit_ceil(dwords) : dwords);
}

Result<ir::Function> isolate_rings(const ir::Function& function, const isa::Launch& launch,
                                   RingUse use) {
  return RingIsolator(function, launch, use).run();
}

}  // namespace relane::routes
