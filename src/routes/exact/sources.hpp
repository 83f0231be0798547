// Where a pass's primitives come from. Each source numbers its own in the order in which they are
// drawn, and finds any of them from its number alone, so no pass depends on when its threads run.
#pragma once

#include <memory>
#include <optional>

#include "routes/exact/ring_layout.hpp"

namespace relane::routes {

class Source {
 public:
  Source(const RingLayout& layout, u32 corners, std::optional<u32> scan)
      : layout_(layout), corners_(corners), scan_(scan) {}
  virtual ~Source() = default;

  u32 corners() const { return corners_; }
  /// The pass that counts them, if the draw alone does not say how many there are.
  std::optional<u32> scan() const { return scan_; }
  ir::Value count(ir::Builder& b) const;
  /// Where the primitives that may share an NGG workgroup with this one end.
  virtual ir::Value end_of_run(ir::Builder& b, ir::Value /*primitive*/) const { return count(b); }
  virtual Work work(ir::Builder& b, ir::Value primitive, ir::Value corner) const = 0;

 protected:
  const RingLayout& layout_;

 private:
  u32 corners_;
  std::optional<u32> scan_;
};

/// The draw's own. Adjacent vertices are left out unless a geometry shader takes them.
std::unique_ptr<Source> assembled_primitives(const RingLayout& layout);
std::unique_ptr<Source> tessellated_primitives(const RingLayout& layout);
/// What a classic geometry shader made of `inputs`.
std::unique_ptr<Source> emitted_primitives(const RingLayout& layout, const Source& inputs,
                                           u32 stream);

struct DrawnIndex {
  /// The position itself, if the draw has no indices.
  ir::Value value;
  /// The bits that an index has; none if there are no indices.
  ir::Value mask;
};
DrawnIndex index_at(ir::Builder& b, const RingLayout& layout, ir::Value position);

/// The factors of a patch in a block.
SmallVector<ir::Value, 6> load_factors(ir::Builder& b, const RingLayout& layout, ir::Value block,
                                       ir::Value patch);

}  // namespace relane::routes
