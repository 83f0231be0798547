#include "interp/draw.hpp"

#include <algorithm>
#include <map>

#include "interp/framebuffer.hpp"
#include "interp/patch_pipeline.hpp"
#include "interp/position_state.hpp"
#include "interp/rasteriser.hpp"
#include "interp/stage_order.hpp"
#include "support/error.hpp"

namespace relane::interp {
namespace {

using isa::HardwareStage;

u32 index_at(const DrawState& state, u32 position, const AddressSpace& memory) {
  if (state.index_bits == 0) return position;
  const u32 size = state.index_bits / 8;
  u32 index = 0;
  memory.load(state.index_address + u64{position} * size,
              std::as_writable_bytes(std::span(&index, 1)).first(size));
  return index;
}

class DrawRun {
 public:
  DrawRun(const DrawCall& draw, std::span<const isa::Launch> launches, AddressSpace& memory)
      : state_(draw.state),
        memory_{.guest = memory, .freedom = draw.freedom},
        pixel_(draw.parts.back(), launches.back(), memory_, draw.step_limit),
        framebuffer_(draw.state, memory),
        quads_left_(draw.step_limit) {
    for (size_t part = 0; part + 1 < launches.size(); ++part) {
      const isa::Launch& launch = launches[part];
      last_ = &stages_.try_emplace(launch.stage, draw.parts[part], launch, memory_, draw.step_limit)
                   .first->second;
    }
    share_lds();
  }

  Result<void> run() {
    const auto streams = StreamOutput::of(*last_);
    if (!streams) return pass_on(streams);
    const VertexStage* hs = stage(HardwareStage::Hs);
    const isa::TessellationState* tessellation =
        hs ? &*hs->launch().graphics.tessellation : nullptr;
    GeometryPipeline pipeline({stage(HardwareStage::Es), stage(HardwareStage::Gs), last_},
                              tessellation ? tessellation->shape() : isa::shape_of(state_.topology),
                              *streams, [&](const Primitive& primitive, isa::PrimitiveShape shape) {
                                return draw_primitive(primitive, shape);
                              });
    const std::vector<Strip> strips = find_strips(tessellation ? tessellation->input_points : 0);
    for (u32 instance = 0; instance < state_.instances && !strips.empty(); ++instance) {
      for (const Strip& strip : strips) {
        auto drawn = tessellation ? add_patches(*tessellation, strip, instance, pipeline)
                                  : add_primitives(strip, instance, pipeline);
        if (!drawn) return drawn;
      }
      if (auto drawn = pipeline.flush(); !drawn) return drawn;
    }
    framebuffer_.resolve(memory_.guest);
    return {};
  }

 private:
  /// The vertices between two restarts.
  struct Strip {
    u32 first = 0;
    u32 vertices = 0;
    u32 primitives = 0;
    u32 first_id = 0;
  };

  /// Those that make any primitive.
  std::vector<Strip> find_strips(u32 patch_size) const {
    std::vector<Strip> strips;
    Strip strip;
    const auto end_at = [&](u32 end) {
      strip.vertices = end - strip.first;
      strip.primitives = patch_size != 0 ? strip.vertices / patch_size
                                         : primitive_count(state_.topology, strip.vertices);
      if (strip.primitives != 0) strips.push_back(strip);
      if (state_.topology == isa::PrimitiveType::Polygon) {
        ++strip.first_id;
      } else if (strip.primitives != 0) {
        strip.first_id +=
            assemble_primitive(state_.topology, strip.vertices, strip.primitives - 1).id + 1;
      }
      strip.first = end + 1;
    };
    for (const u32 end : restarts_in(state_, last_->launch().graphics.restart, memory_.guest))
      end_at(end);
    end_at(state_.count);
    return strips;
  }

  VertexStage* stage(HardwareStage which) {
    const auto found = stages_.find(which);
    return found == stages_.end() ? nullptr : &found->second;
  }

  /// LS allocates for HS, and for a domain shader that stays on chip.
  void share_lds() {
    const VertexStage* ls = stage(HardwareStage::Ls);
    if (ls == nullptr) return;
    stage(HardwareStage::Hs)->share_lds_of(*ls);
    VertexStage* es = stage(HardwareStage::Es);
    if (!ls->launch().graphics.tessellation->off_chip) (es ? es : last_)->share_lds_of(*ls);
  }

  bool tests_early() const {
    const isa::PixelState& pixel = pixel_.launch().graphics.pixel;
    return pixel.early_tests || pixel.prefers_early_tests;
  }

  VertexThread vertex_at(u32 position, u32 instance, u32 primitive_id) const {
    return {position, state_.base_vertex + index_at(state_, position, memory_.guest), instance,
            primitive_id};
  }

  Result<void> add_primitives(const Strip& strip, u32 instance, GeometryPipeline& pipeline) const {
    for (u32 index = 0; index < strip.primitives; ++index) {
      AssembledPrimitive assembled = assemble_primitive(state_.topology, strip.vertices, index);
      assembled.id += strip.first_id;
      if (!last_->launch().graphics.geometry.has_shader) assembled = without_adjacency(assembled);
      InputPrimitive primitive{assembled.id, assembled.corners};
      for (u32 corner = 0; corner < assembled.corners; ++corner)
        primitive.vertices[corner] =
            vertex_at(strip.first + assembled.vertices[corner], instance, assembled.id);
      if (auto added = pipeline.add(primitive); !added) return added;
    }
    return {};
  }

  Result<void> add_patches(const isa::TessellationState& tessellation, const Strip& strip,
                           u32 instance, GeometryPipeline& pipeline) {
    const u32 points = tessellation.input_points;
    for (u32 first = 0; first < strip.primitives;) {
      const u32 end = first + std::min(tessellation.patches_in_group, strip.primitives - first);
      std::vector<VertexThread> control_points;
      for (u32 position = first * points; position < end * points; ++position)
        control_points.push_back(
            vertex_at(strip.first + position, instance, strip.first_id + position / points));
      auto drawn =
          draw_patches({stage(HardwareStage::Ls), stage(HardwareStage::Hs)},
                       std::move(control_points), strip.first_id + first, memory_.rings, pipeline);
      if (!drawn) return drawn;
      first = end;
    }
    return {};
  }

  Result<void> draw_primitive(const Primitive& shaded, isa::PrimitiveShape shape) {
    if (is_killed(shaded, last_->launch().graphics.vertex)) return {};
    const auto placed = [&](u32 corner) {
      return place_vertex(*shaded[corner], *last_, state_.viewport(shaded[0]->viewport));
    };
    const ShadedVertex first = placed(0);
    const ShadedVertex second = placed(1);
    const ShadedVertex third = placed(2);
    const Primitive primitive{&first, &second, &third};
    const isa::PixelState& pixel = pixel_.launch().graphics.pixel;
    const auto add_quad = [&](FragmentQuad quad) -> Result<void> {
      for (Fragment& fragment : quad) {
        if (tests_early())
          fragment.coverage = framebuffer_.test_depth(fragment, fragment.coverage, {});
      }
      if (std::ranges::none_of(quad, &Fragment::coverage)) return {};
      waiting_.insert(waiting_.end(), quad.begin(), quad.end());
      const bool is_full = waiting_.size() == pixel_.launch().wave_size ||
                           (memory_.freedom != nullptr && memory_.freedom->one_quad_to_a_wave);
      return is_full ? shade_waiting(primitive) : Result<void>{};
    };
    const auto covered = rasterise(primitive, shape, state_, last_->launch().graphics.vertex,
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
  DrawMemory memory_;
  std::map<HardwareStage, VertexStage> stages_;
  /// The one that exports vertices.
  VertexStage* last_ = nullptr;
  PixelStage pixel_;
  Framebuffer framebuffer_;
  u64 quads_left_;
  std::vector<Fragment> waiting_;
};

}  // namespace

std::vector<u32> restarts_in(const DrawState& state, const std::optional<isa::Restart>& restart,
                             const AddressSpace& memory) {
  std::vector<u32> positions;
  if (!restart || state.index_bits == 0) return positions;
  for (u32 position = 0; position < state.count; ++position) {
    if (index_at(state, position, memory) == restart->for_indices_of(state.index_bits))
      positions.push_back(position);
  }
  return positions;
}

Result<void> run_draw(const DrawCall& draw, AddressSpace& memory) {
  const auto launches = describe_parts(draw);
  if (!launches) return pass_on(launches);
  return DrawRun(draw, *launches, memory).run();
}

}  // namespace relane::interp
