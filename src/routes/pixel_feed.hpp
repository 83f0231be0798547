// A pixel shader's inputs as ordinary varyings, where they would otherwise need barycentrics.
//
// Each way of reading a parameter gets components of its own. A vertex's own value is flat, and the
// weight of a corner is an input that is 1 there and 0 at the others.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <utility>

#include "ir/builder.hpp"
#include "relane/error.hpp"

namespace relane::routes {

/// Whether it reads weights or the vertices' own values, or one parameter in two ways.
bool needs_barycentrics(const ir::Function& pixel);

class PixelFeed {
 public:
  /// For primitives of so many corners. The last stands for those that a point or a line lacks.
  static Result<PixelFeed> plan(const ir::Function& guest, u32 corners);

  u32 corners() const { return corners_; }
  u32 locations() const { return locations_; }
  /// Whether a vertex passes on another's values.
  bool takes_corners() const { return has(Origin::Corner); }
  /// Whether a vertex has to know its primitive, for that or for the weights.
  bool needs_primitive() const { return takes_corners() || has(Origin::Weight); }

  /// The pixel shader that `plan` was given, reading what the feed passes.
  ir::Function fed_pixels() const;
  /// Drops the parameters that are not read. Unless the feed needs the primitive, that shader then
  /// passes all of it. Otherwise the route does, by the next two.
  ir::Function rewrite_vertices(const ir::Function& last) const;

  /// In place of a StoreOutput of the vertex itself, or of a corner of its primitive.
  void pass_store(ir::Builder& b, const ir::Inst& store,
                  std::optional<u32> corner = std::nullopt) const;
  /// `weight_of` gives a corner's weight at this vertex.
  void pass_weights(ir::Builder& b, const std::function<ir::Value(u32 corner)>& weight_of) const;

 private:
  enum class Origin : u8 { Own, Corner, Weight };
  /// One component that is passed.
  struct Entry {
    Origin origin = Origin::Own;
    /// As the guest reads it.
    ir::Varying read;
    /// As the host does.
    ir::Varying input;

    bool is_from(const ir::Inst& store) const;
    u32 output() const;
  };

  PixelFeed(ir::Function pixel, u32 corners) : pixel_(std::move(pixel)), corners_(corners) {}

  bool has(Origin origin) const;
  std::optional<Entry> entry_for(ir::Op op, ir::Varying read) const;
  void add(ir::Op op, ir::Varying read);

  ir::Function pixel_;
  u32 corners_;
  u32 locations_ = 0;
  /// By origin and packed `read`.
  std::map<std::pair<Origin, u32>, Entry> entries_;
  /// The newest input of each interpolation and place, after which its location may have room.
  std::map<std::pair<ir::Interpolation, ir::SampleAt>, ir::Varying> newest_;
};

/// The weight of `corner` at the vertex that is corner number `own`.
inline ir::Value weight_at_corner(ir::Builder& b, ir::Value own, u32 corner) {
  return b.select(b.eq(own, corner), b.f32(1), b.f32(0));
}

}  // namespace relane::routes
