#pragma once

#include <optional>

#include "ir/builder.hpp"
#include "passes/lanes/host_lanes.hpp"

namespace relane::passes {

/// Works out which of the guest's threads a lane is, once waves are spread over the host.
class ThreadIds {
 public:
  ThreadIds(ir::Builder& builder, const ir::Header& guest, const WaveShape& shape)
      : b_(builder), guest_(guest), shape_(shape) {}

  ir::Value wave_id();
  ir::Value local_index(ir::Value lane);
  ir::Value local_id(u32 axis, ir::Value lane);
  ir::Value is_launched(ir::Value lane);
  /// The answer for the lanes from `first` up to `end`, if it is the same for all, in every wave.
  std::optional<bool> are_launched(u32 first, u32 end) const;

 private:
  u32 wave_count() const { return divide_up(guest_.thread_count(), shape_.wave_size); }

  ir::Builder& b_;
  const ir::Header& guest_;
  WaveShape shape_;
};

}  // namespace relane::passes
