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
  const Block* of(ir::Value value) { return find(value, kDeepest); }

  /// A value that is taken to have these bits in all threads.
  struct Assumption {
    ir::Value value;
    u32 bits = 0;
  };
  /// Starts again, under these alone.
  void assume(std::span<const Assumption> assumptions);

 private:
  static constexpr u32 kDeepest = 12;
  static constexpr u32 kUntried = 0;
  static constexpr u32 kUnknown = 1;
  static constexpr u32 kFirstRow = 2;

  bool can_work_out(const ir::Inst& inst) const;
  const Block* find(ir::Value value, u32 depth);
  bool work_out(const ir::Inst& inst, const std::array<const Block*, 4>& args, u32 first,
                Block& result) const;
  u32 id_of(const ir::Inst& inst, u32 thread) const;

  const ir::Function& function_;
  Scope scope_;
  u32 block_count_;
  u32 blocks_made_ = 0;
  SmallVector<Assumption, 2> assumptions_;
  /// One of the constants above, or from kFirstRow on a place in `rows_`.
  ir::ValueMap<u32> places_;
  SmallVector<ir::Value> tried_;
  std::vector<std::vector<Block>> rows_;
  u32 rows_used_ = 0;
};

}  // namespace relane::analysis
