// Values that depend on nothing but a thread's place, worked out for every thread.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "ir/function.hpp"

namespace relane::analysis {

class ThreadValues {
 public:
  static constexpr u32 kBlockSize = 64;
  /// Of that many threads in a row. A Bool is 0 or 1.
  using Block = std::array<u32, kBlockSize>;

  /// In a wave, a value has to be the same in every wave of the workgroup.
  enum class Scope : u8 { Wave, Workgroup };

  ThreadValues(const ir::Function& function, Scope scope);

  u32 block_count() const { return block_count_; }
  /// How many blocks have been worked out, as a measure of the cost.
  u32 blocks_made() const { return blocks_made_; }

  /// The first of its blocks, or null if it depends on anything else. They last until `assume`.
  const Block* of(ir::Value value) {
    return is_known(value, kDeepest) ? make(value, 2 * kDeepest) : nullptr;
  }

  /// A loop phi that is taken to have these bits in all threads.
  struct Assumption {
    ir::Value value;
    u32 bits = 0;
  };
  /// Starts again, under these alone.
  void assume(std::span<const Assumption> assumptions);

 private:
  static constexpr u32 kDeepest = 12;

  enum class State : u8 { Untried, Unknown, Known, Made };
  struct Entry {
    State state = State::Untried;
    /// Whether other assumptions may change it.
    bool rests_on_phi = false;
    u16 row = 0;
  };

  bool can_work_out(const ir::Inst& inst) const;
  ir::Inst assumed(ir::Value value) const;
  bool is_known(ir::Value value, u32 depth);
  const Block* make(ir::Value value, u32 depth);
  bool work_out(const ir::Inst& inst, const std::array<const Block*, 4>& args, u32 first,
                Block& result) const;
  u32 id_of(const ir::Inst& inst, u32 thread) const;

  const ir::Function& function_;
  Scope scope_;
  u32 block_count_;
  u32 blocks_made_ = 0;
  SmallVector<Assumption, 2> assumptions_;
  ir::ValueMap<Entry> entries_;
  SmallVector<ir::Value> resting_on_phis_;
  std::vector<std::vector<Block>> rows_;
  SmallVector<u16> free_rows_;
};

}  // namespace relane::analysis
