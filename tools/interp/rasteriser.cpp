#include "interp/rasteriser.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <vector>

#include "support/error.hpp"

namespace relane::interp {
namespace {

/// Positions snap to this many steps of a pixel, as on every desktop GPU.
constexpr double kSubpixels = 256;
/// Only what strays this many viewports away is clipped at the sides, to keep the integers small.
constexpr double kGuardBand = 16;

using ScreenPoint = std::array<double, 2>;
/// A point of the primitive, as the weights of its three vertices.
using Mixture = std::array<double, 3>;
using Triangle = std::array<Mixture, 3>;
using ClipPosition = std::array<double, 4>;

constexpr Triangle kVertices{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
constexpr ScreenPoint kPixelCentre{0.5, 0.5};
constexpr ScreenPoint kFourSamples[] = {
    {0.375, 0.125}, {0.875, 0.375}, {0.125, 0.625}, {0.625, 0.875}};

struct Corner {
  Mixture mixture{};
  /// In subpixels, and whole.
  ScreenPoint screen{};
  double w = 1;
};

/// Twice the signed area. It is exact for snapped positions.
double edge_function(const ScreenPoint& a, const ScreenPoint& b, const ScreenPoint& p) {
  return (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0]);
}

class Rasteriser {
 public:
  const Primitive& primitive;
  isa::PrimitiveShape shape;
  const DrawState& state;
  const isa::VertexState& outputs;
  bool per_sample;
  u64& quads_left;
  const std::function<Result<void>(const FragmentQuad&)>& visit;

  Result<void> run() {
    if (!is_finite() || primitive[0]->layer >= state.layers) return {};
    auto drawn = draw(kVertices);
    if (!drawn || shape != isa::PrimitiveShape::Rectangle) return drawn;
    const u32 corner = right_angle();
    mirrored = corner;
    return draw({kVertices[(corner + 1) % 3], opposite(corner), kVertices[(corner + 2) % 3]});
  }

  /// The triangle being filled, clockwise.
  std::array<Corner, 3> corners{};
  bool front = true;
  /// In a rectangle's second half: the vertex that lies opposite its fourth.
  std::optional<u32> mirrored{};

 private:
  Result<void> draw(const Triangle& triangle) {
    if (is_culled(triangle)) return {};
    const std::vector<Corner> polygon = shape == isa::PrimitiveShape::Point ? point_corners()
                                        : shape == isa::PrimitiveShape::Line
                                            ? line_corners()
                                            : clipped_corners(triangle);
    for (size_t last = 2; last < polygon.size(); ++last) {
      corners = {polygon[0], polygon[last - 1], polygon[last]};
      if (auto filled = fill(); !filled) return filled;
    }
    return {};
  }

  /// The vertex that shares its x with one of the others, and its y with the third.
  u32 right_angle() const {
    for (u32 corner = 0; corner < 3; ++corner) {
      const auto shares = [&](u32 step, u32 axis) {
        return primitive[corner]->position[axis] == primitive[(corner + step) % 3]->position[axis];
      };
      if ((shares(1, 0) && shares(2, 1)) || (shares(2, 0) && shares(1, 1))) return corner;
    }
    return 0;
  }
  static Mixture opposite(u32 corner) {
    Mixture mixture{1, 1, 1};
    mixture[corner] = -1;
    return mixture;
  }

  bool has_faces() const { return shape >= isa::PrimitiveShape::Triangle; }
  const Viewport& viewport() const { return state.viewport(primitive[0]->viewport); }

  template <typename Get>
  double mix(const Mixture& mixture, Get get) const {
    double sum = 0;
    // An infinite distance must not reach the other vertices.
    for (u32 vertex = 0; vertex < 3; ++vertex)
      sum += mixture[vertex] == 0 ? 0 : mixture[vertex] * get(*primitive[vertex]);
    return sum;
  }
  ClipPosition clip_position(const Mixture& mixture) const {
    ClipPosition position;
    for (u32 axis = 0; axis < 4; ++axis) {
      position[axis] = mix(mixture, [&](const ShadedVertex& v) { return v.position[axis]; });
    }
    return position;
  }

  bool is_finite() const {
    return std::ranges::all_of(primitive, [](const ShadedVertex* vertex) {
      return std::ranges::all_of(vertex->position, [](float x) { return std::isfinite(x); });
    });
  }

  u32 clipping() const { return outputs.clip_distances | outputs.clip_planes << kFirstUserPlane; }

  bool is_culled(const Triangle& triangle) const {
    const u32 culling = outputs.cull_distances | outputs.cull_planes << kFirstUserPlane;
    for (u32 index = 0; index < kDistanceCount; ++index) {
      const auto outside = [&](const Mixture& corner) { return distance(corner, 6 + index) < 0; };
      if (test_bit(culling | clipping(), index) && std::ranges::all_of(triangle, outside)) {
        return true;
      }
    }
    return false;
  }

  /// How far inside one of the view's six planes, or of the vertices' distances after them.
  double distance(const Mixture& mixture, u32 plane) const {
    if (plane >= 6)
      return mix(mixture, [&](const ShadedVertex& v) { return v.distances[plane - 6]; });
    const ClipPosition p = clip_position(mixture);
    if (plane >= 4 && outputs.unclipped) return 0;
    if (plane >= 4) return plane == 4 ? p[2] : p[3] - p[2];
    return kGuardBand * p[3] + (plane % 2 == 0 ? p[plane / 2] : -p[plane / 2]);
  }

  std::vector<Mixture> clip(const std::vector<Mixture>& polygon, u32 plane) const {
    std::vector<Mixture> kept;
    for (size_t index = 0; index < polygon.size(); ++index) {
      const Mixture& from = polygon[index];
      const Mixture& to = polygon[(index + 1) % polygon.size()];
      const double before = distance(from, plane);
      const double after = distance(to, plane);
      if (before >= 0) kept.push_back(from);
      if ((before > 0 && after < 0) || (before < 0 && after > 0)) {
        const double t = before / (before - after);
        kept.push_back({std::lerp(from[0], to[0], t), std::lerp(from[1], to[1], t),
                        std::lerp(from[2], to[2], t)});
      }
    }
    return kept;
  }

  Corner project(const Mixture& mixture, const ScreenPoint& offset = {}) const {
    const ClipPosition p = clip_position(mixture);
    const Viewport& view = viewport();
    const double x = view.x + (p[0] / p[3] + 1) / 2 * view.width + offset[0];
    const double y = view.y + (p[1] / p[3] + 1) / 2 * view.height + offset[1];
    return {mixture, {std::nearbyint(x * kSubpixels), std::nearbyint(y * kSubpixels)}, p[3]};
  }

  std::vector<Mixture> clip_to_view(std::vector<Mixture> polygon) const {
    for (u32 plane = 0; plane < 6 + kDistanceCount; ++plane) {
      if (plane < 6 || test_bit(clipping(), plane - 6)) polygon = clip(polygon, plane);
    }
    return polygon;
  }

  std::vector<Corner> clipped_corners(const Triangle& triangle) const {
    std::vector<Corner> projected;
    for (const Mixture& mixture : clip_to_view({triangle.begin(), triangle.end()}))
      projected.push_back(project(mixture));
    return projected;
  }

  /// Vulkan's strict line: a rectangle one pixel wide, whose ends are square to it.
  std::vector<Corner> line_corners() const {
    const std::vector<Mixture> kept = clip_to_view({kVertices[0], kVertices[1]});
    if (kept.empty()) return {};
    const auto [first, last] = std::ranges::minmax(kept, {}, [](const Mixture& m) { return m[1]; });
    const Corner from = project(first);
    const Corner to = project(last);
    const ScreenPoint along{to.screen[0] - from.screen[0], to.screen[1] - from.screen[1]};
    const double scale = kSubpixels / 2 / std::hypot(along[0], along[1]);
    if (!std::isfinite(scale)) return {};
    const auto beside = [&](Corner end, double side) {
      end.screen[0] -= side * std::nearbyint(along[1] * scale);
      end.screen[1] += side * std::nearbyint(along[0] * scale);
      return end;
    };
    return {beside(from, -1), beside(to, -1), beside(to, 1), beside(from, 1)};
  }

  /// A point's vertices are all one, so the weights are free to carry its coordinates.
  std::vector<Corner> point_corners() const {
    if (distance({1, 0, 0}, 4) < 0 || distance({1, 0, 0}, 5) < 0) return {};
    const double half = primitive[0]->point_size / 2.0;
    return {project({1, 0, 0}, {-half, -half}), project({0, 0, 1}, {-half, half}),
            project({-1, 1, 1}, {half, half}), project({0, 1, 0}, {half, -half})};
  }

  static ScreenPoint in_subpixels(u32 x, u32 y, const ScreenPoint& within) {
    return {(x + within[0]) * kSubpixels, (y + within[1]) * kSubpixels};
  }
  ScreenPoint sample_position(u32 sample) const {
    return state.samples == 1 ? kPixelCentre : kFourSamples[sample];
  }

  /// A sample on an edge belongs to the triangle below it, or to its right.
  bool covers(const ScreenPoint& p) const {
    for (u32 index = 0; index < 3; ++index) {
      const ScreenPoint& a = corners[index].screen;
      const ScreenPoint& b = corners[(index + 1) % 3].screen;
      const bool top_left = b[1] < a[1] || (b[1] == a[1] && b[0] > a[0]);
      const double side = edge_function(a, b, p);
      if (side < 0 || (side == 0 && !top_left)) return false;
    }
    return true;
  }

  bool in_view(u32 x, u32 y) const {
    const Viewport& view = viewport();
    const auto between = [](double p, double first, double size) {
      return p >= std::min(first, first + size) && p < std::max(first, first + size);
    };
    return x < state.width && y < state.height && between(x + 0.5, view.x, view.width) &&
           between(y + 0.5, view.y, view.height);
  }

  Mixture mixture_at(const ScreenPoint& p) const {
    Mixture sum{};
    double total = 0;
    for (u32 index = 0; index < 3; ++index) {
      const double share =
          edge_function(corners[(index + 1) % 3].screen, corners[(index + 2) % 3].screen, p) /
          corners[index].w;
      for (u32 vertex = 0; vertex < 3; ++vertex)
        sum[vertex] += share * corners[index].mixture[vertex];
      total += share;
    }
    return {sum[0] / total, sum[1] / total, sum[2] / total};
  }

  Weights weights_at(const ScreenPoint& p) const {
    const Mixture mixture = mixture_at(p);
    const double w = clip_position(mixture)[3];
    Weights weights;
    for (u32 index = 0; index < 2; ++index) {
      weights.perspective[index] = static_cast<float>(mixture[index + 1]);
      const double own_w = primitive[index + 1]->position[3];
      double scaled = mixture[index + 1] * own_w;
      if (mirrored) {
        // What comes by way of a rectangle's fourth vertex has that vertex's W.
        const Mixture fourth = opposite(*mirrored);
        scaled -= mixture[*mirrored] * fourth[index + 1] * (clip_position(fourth)[3] - own_w);
      }
      weights.linear[index] = static_cast<float>(scaled / w);
    }
    return weights;
  }

  std::array<float, 4> position_at(const ScreenPoint& at) const {
    const ClipPosition p = clip_position(mixture_at(at));
    return {static_cast<float>(at[0] / kSubpixels), static_cast<float>(at[1] / kSubpixels),
            static_cast<float>(p[2] / p[3]), static_cast<float>(p[3])};
  }

  Fragment fragment_at(u32 x, u32 y, u32 sample, u32 coverage) const {
    const auto at = [&](u32 index) { return in_subpixels(x, y, sample_position(index)); };
    const ScreenPoint centre = in_subpixels(x, y, kPixelCentre);
    const bool partial = coverage != 0 && coverage != low_mask(state.samples);
    const ScreenPoint shaded = per_sample ? at(sample) : centre;
    const ScreenPoint centroid =
        partial ? at(static_cast<u32>(std::countr_zero(coverage))) : centre;
    Fragment fragment{.x = x,
                      .y = y,
                      .layer = primitive[0]->layer,
                      .sample = sample,
                      .coverage = per_sample ? coverage & 1U << sample : coverage,
                      .front = front,
                      .weights = {weights_at(centre), weights_at(centroid), weights_at(shaded)},
                      .position = position_at(shaded),
                      .centre = position_at(centre),
                      .centroid = position_at(centroid)};
    fragment.point_coord = fragment.weights[0].perspective;
    for (u32 index = 0; index < state.samples; ++index) {
      const ClipPosition there = clip_position(mixture_at(at(index)));
      fragment.sample_depths[index] = static_cast<float>(there[2] / there[3]);
    }
    return fragment;
  }

  Result<void> fill_quad(u32 left, u32 top) const {
    std::array<u32, 4> coverage{};
    u32 any = 0;
    for (u32 lane = 0; lane < 4; ++lane) {
      const u32 x = left + lane % 2;
      const u32 y = top + lane / 2;
      for (u32 sample = 0; sample < state.samples && in_view(x, y); ++sample) {
        coverage[lane] |= u32{covers(in_subpixels(x, y, sample_position(sample)))} << sample;
      }
      any |= coverage[lane];
    }
    for (u32 sample = 0; sample < (per_sample ? state.samples : 1); ++sample) {
      if (per_sample ? !test_bit(any, sample) : any == 0) continue;
      FragmentQuad quad;
      for (u32 lane = 0; lane < 4; ++lane) {
        quad[lane] = fragment_at(left + lane % 2, top + lane / 2, sample, coverage[lane]);
      }
      if (auto visited = visit(quad); !visited) return visited;
    }
    return {};
  }

  /// The first pixel of the first quad and the last pixel that the triangle may touch.
  std::pair<u32, u32> extent(u32 axis, u32 size) const {
    const auto [low, high] =
        std::minmax({corners[0].screen[axis], corners[1].screen[axis], corners[2].screen[axis]});
    const auto pixel = [&](double p) {
      return static_cast<u32>(std::clamp<double>(p / kSubpixels, 0, size - 1));
    };
    return {pixel(low) & ~1U, pixel(high)};
  }

  Result<void> fill() {
    const double area = edge_function(corners[0].screen, corners[1].screen, corners[2].screen);
    if (area == 0 || !std::isfinite(area)) return {};
    front = (area < 0) != state.front_is_clockwise || !has_faces();
    const Cull side = front ? Cull::Front : Cull::Back;
    if (has_faces() && (state.cull == side || state.cull == Cull::Both)) return {};
    if (area < 0) std::swap(corners[1], corners[2]);

    const auto [left, right] = extent(0, state.width);
    const auto [top, bottom] = extent(1, state.height);
    for (u32 y = top; y <= bottom; y += 2) {
      for (u32 x = left; x <= right; x += 2) {
        if (quads_left == 0)
          return fail(ErrorKind::LimitExceeded, "the draw covers too many pixels");
        --quads_left;
        if (auto filled = fill_quad(x, y); !filled) return filled;
      }
    }
    return {};
  }
};

}  // namespace

Result<void> rasterise(const Primitive& primitive, isa::PrimitiveShape shape,
                       const DrawState& state, const isa::VertexState& outputs, bool per_sample,
                       u64& quads_left,
                       const std::function<Result<void>(const FragmentQuad&)>& visit) {
  return Rasteriser{primitive, shape, state, outputs, per_sample, quads_left, visit}.run();
}

}  // namespace relane::interp
