#include "interp/draw.hpp"

#include <algorithm>

#include "interp/framebuffer.hpp"
#include "interp/rasteriser.hpp"
#include "support/error.hpp"

namespace relane::interp {
namespace {

class DrawRun {
 public:
  DrawRun(const DrawCall& draw, const isa::Launch& vertex, const isa::Launch& pixel,
          AddressSpace& memory)
      : state_(draw.state),
        memory_(memory),
        vertex_(draw.parts[0], vertex, memory, gds_, draw.step_limit),
        pixel_(draw.parts[1], pixel, memory, gds_, draw.step_limit),
        framebuffer_(draw.state, memory),
        quads_left_(draw.step_limit) {}

  Result<void> run() {
    for (u32 instance = 0; instance < state_.instances && state_.count != 0; ++instance) {
      if (auto drawn = draw_instance(instance); !drawn) return drawn;
    }
    framebuffer_.resolve(memory_);
    return {};
  }

 private:
  bool tests_early() const {
    const isa::PixelState& pixel = pixel_.launch().graphics.pixel;
    return pixel.early_tests || pixel.prefers_early_tests;
  }

  u32 vertex_index(u64 position) const {
    if (state_.index_bits == 0) return state_.base_vertex + low_half(position);
    const u32 size = state_.index_bits / 8;
    u32 index = 0;
    memory_.load(state_.index_address + position * size,
                 std::as_writable_bytes(std::span(&index, 1)).first(size));
    return state_.base_vertex + index;
  }

  /// Each wave takes whole primitives, so in a strip it starts two vertices back.
  Result<void> draw_instance(u32 instance) {
    const u32 corners = state_.topology == isa::PrimitiveType::Points ? 1 : 3;
    const u32 stride = state_.topology == isa::PrimitiveType::Triangles ? 3 : 1;
    const u32 per_wave = (vertex_.launch().wave_size - corners) / stride + 1;
    for (u64 first = 0; first + corners <= state_.count; first += u64{per_wave} * stride) {
      std::vector<u32> indices(
          std::min<u64>(state_.count - first, (per_wave - 1) * stride + corners));
      for (u32 lane = 0; lane < indices.size(); ++lane) indices[lane] = vertex_index(first + lane);
      std::vector<isa::NggCorners> given;
      for (u32 at = 0; at + corners <= indices.size(); at += stride) {
        given.push_back({at, at + corners / 2, at + corners - 1});
        if (state_.topology == isa::PrimitiveType::TriangleStrip && (first + at) % 2 != 0) {
          std::swap(given.back()[1], given.back()[2]);
        }
      }
      std::vector<ShadedVertex> vertices(vertex_.launch().wave_size);
      const auto primitives = vertex_.shade(indices, instance, given, vertices);
      if (!primitives) return pass_on(primitives);
      for (const isa::NggCorners& each : *primitives) {
        const Primitive primitive{&vertices[each[0]], &vertices[each[corners / 2]],
                                  &vertices[each[corners - 1]]};
        if (auto drawn = draw_primitive(primitive); !drawn) return drawn;
      }
    }
    return {};
  }

  Result<void> draw_primitive(const Primitive& primitive) {
    const isa::PixelState& pixel = pixel_.launch().graphics.pixel;
    const auto add_quad = [&](FragmentQuad quad) -> Result<void> {
      for (Fragment& fragment : quad) {
        if (tests_early())
          fragment.coverage = framebuffer_.test_depth(fragment, fragment.coverage, {});
      }
      if (std::ranges::none_of(quad, &Fragment::coverage)) return {};
      waiting_.insert(waiting_.end(), quad.begin(), quad.end());
      return waiting_.size() == pixel_.launch().wave_size ? shade_waiting(primitive)
                                                          : Result<void>{};
    };
    const auto covered = rasterise(primitive, state_, vertex_.launch().graphics.vertex,
                                   pixel.per_sample, quads_left_, add_quad);
    return covered && !waiting_.empty() ? shade_waiting(primitive) : covered;
  }

  Result<void> shade_waiting(const Primitive& primitive) {
    const auto shaded = pixel_.shade(primitive, waiting_);
    if (!shaded) return pass_on(shaded);
    for (size_t lane = 0; lane < waiting_.size(); ++lane) {
      const ShadedPixel& pixel = (*shaded)[lane];
      u32 coverage = pixel.valid ? waiting_[lane].coverage & pixel.sample_mask : 0;
      if (!tests_early()) {
        coverage = framebuffer_.test_depth(waiting_[lane], coverage, pixel.depth);
      }
      framebuffer_.write(waiting_[lane], coverage, pixel);
    }
    waiting_.clear();
    return {};
  }

  const DrawState& state_;
  AddressSpace& memory_;
  std::vector<std::byte> gds_ = std::vector<std::byte>(kGdsBytes);
  VertexStage vertex_;
  PixelStage pixel_;
  Framebuffer framebuffer_;
  u64 quads_left_;
  std::vector<Fragment> waiting_;
};

}  // namespace

Result<void> run_draw(const DrawCall& draw, AddressSpace& memory) {
  if (draw.parts.size() != 2 || draw.parts[0].shader.stage != Stage::Vertex ||
      draw.parts[1].shader.stage != Stage::Pixel) {
    return fail(ErrorKind::Unsupported, "a draw takes a vertex shader and a pixel shader");
  }
  using enum isa::PrimitiveType;
  const isa::PrimitiveType type = draw.state.topology;
  if (type != Points && type != Triangles && type != TriangleStrip)
    return fail(ErrorKind::Unsupported, "the interpreter draws points, triangles and their strips");
  const auto vertex = isa::describe_launch(draw.parts[0].shader);
  if (!vertex) return pass_on(vertex);
  const auto pixel = isa::describe_launch(draw.parts[1].shader);
  if (!pixel) return pass_on(pixel);
  return DrawRun(draw, *vertex, *pixel, memory).run();
}

}  // namespace relane::interp
