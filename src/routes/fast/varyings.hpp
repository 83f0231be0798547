// Turns the dwords of a channel into the varyings of host stages, whatever the guest's layout.
//
// Every store must go to addresses that follow from the thread alone. Those that step evenly from
// thread to thread are one varying for each vertex, and one that is the same for all is the
// patch's. A load reads the varying that has its address; if that is not known, it picks among
// those that it could be.
#pragma once

#include <map>
#include <vector>

#include "ir/builder.hpp"
#include "routes/lane_addresses.hpp"
#include "routes/rings.hpp"

namespace relane::routes {

/// Who stores, which tells a later reader how to get at it.
enum class Writer : u8 {
  /// A host vertex or evaluation shader, for its own vertex.
  VertexStage,
  /// The control shader, for its own vertex or for the patch.
  ControlStage,
};

/// Hands out the slots of one stage's outputs.
struct SlotCounts {
  u32 vertex = 0;
  u32 patch = 0;
};

/// Use in this order: add all stores, note all loads, number, and then rewrite.
class Varyings {
 public:
  explicit Varyings(Channel channel) : channel_(channel) {}

  Result<void> add_stores(const ChannelAddresses& writer, Writer who);
  /// For a writer that was run for vertex 0, where the hardware places the others.
  Result<void> add_stores_of_first(const ChannelAddresses& writer, u32 stride, u32 vertices);
  /// An evaluation shader can't see past the control shader.
  Result<void> note_loads(const ChannelAddresses& reader,
                          std::optional<Writer> only = std::nullopt);
  /// Only those that are loaded get a slot.
  void number(Writer who, SlotCounts& counts);
  /// Patch slots follow those for vertices.
  void start_patch_slots_at(u32 slot) { first_patch_slot_ = slot; }
  /// One past the last byte that is stored.
  u32 end() const { return places_.empty() ? 0 : places_.rbegin()->first + 4; }

  /// What stands for a load or store of this channel; nothing for any other instruction.
  std::optional<ir::Value> rewrite(ir::Builder& b, const ChannelAddresses& addresses, ir::Value old,
                                   const ir::Inst& inst) const;

 private:
  struct Varying {
    /// Vertex n's is at `first + n * stride`.
    u32 first = 0;
    u32 stride = 0;
    u32 vertices = 1;
    Writer writer = Writer::VertexStage;
    bool per_patch = false;
    bool is_loaded = false;
    u32 slot = 0;
  };
  struct Place {
    u32 varying = 0;
    u32 vertex = 0;
  };

  Result<void> add(const Varying& varying, ir::Value store, const ir::Function& function);
  Result<void> add_store(const ChannelAddresses& writer, ir::Value store, Writer who);
  /// Those that a load may read.
  std::vector<u32> candidates(const ChannelAddresses& reader, ir::Value load) const;
  ir::Link link_of(const Varying& varying) const;
  ir::Value load(ir::Builder& b, const ChannelAddresses& reader, ir::Value old,
                 const ir::Inst& inst) const;

  Channel channel_;
  std::vector<Varying> varyings_;
  /// By address.
  std::map<u32, Place> places_;
  u32 first_patch_slot_ = 0;
  u32 picks_ = 0;
};

}  // namespace relane::routes
