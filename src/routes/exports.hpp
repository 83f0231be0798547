// What a shader exports for each vertex, for a route that has to carry it somewhere else.
#pragma once

#include <functional>
#include <vector>

#include "ir/builder.hpp"
#include "routes/pixel_feed.hpp"

namespace relane::routes {

/// Each dword that some StoreOutput writes has a slot.
class Exports {
 public:
  /// With a `feed`, that is exported in place of the parameters.
  explicit Exports(const ir::Function& function, const PixelFeed* feed = nullptr);

  u32 size() const { return static_cast<u32>(outputs_.size()); }
  /// Of a StoreOutput; none for a primitive's.
  std::optional<u32> slot_of(const ir::Inst& store) const;
  /// What they count for against a host's limits.
  u32 components() const;

  ir::ViewportModes viewport() const { return viewport_; }

  /// Gives a slot of the primitive's corner.
  using Fetch = std::function<ir::Value(ir::Value corner, u32 slot)>;
  void export_corner(ir::Builder& b, ir::Value corner, const Fetch& fetch) const;
  /// Vertex `number` of the two triangles that fill a rectangle. Both start with its first corner.
  void export_rectangle(ir::Builder& b, ir::Value number, const Fetch& fetch) const;

 private:
  using AtCorner = std::function<ir::Value(ir::Value corner)>;
  /// Gives a quantity at the vertex that is being exported, from its value at each corner.
  using Blend = std::function<ir::Value(const AtCorner& quantity, bool is_index)>;

  void export_vertex(ir::Builder& b, const Fetch& fetch, const Blend& blend) const;
  ir::Value right_angle(ir::Builder& b, const Fetch& fetch) const;

  /// Packed, and in order.
  std::vector<u32> outputs_;
  ir::ViewportModes viewport_;
  const PixelFeed* feed_;
};

/// Puts a vertex behind the eye, and outside every plane of the view. A mesh shader says which.
void export_nowhere(ir::Builder& b, ir::Value predicate, ir::Value vertex = {});

inline constexpr u32 kRectangleVertices = 6;

}  // namespace relane::routes
