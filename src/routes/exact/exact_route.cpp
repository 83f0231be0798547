#include "routes/exact/exact_route.hpp"

#include "routes/exact/passes.hpp"
#include "routes/exact/scans.hpp"
#include "routes/tessellator.hpp"
#include "routes/topology.hpp"
#include "support/error.hpp"

namespace relane::routes {
namespace {

class ExactPlanner {
 public:
  ExactPlanner(const Parts& parts, Halves& halves, Plan& plan)
      : parts_(parts),
        state_(parts.state()),
        halves_(halves),
        plan_(plan),
        layout_(parts, plan.sizes),
        assembled_(assembled_primitives(layout_)) {}

  Result<void> plan_all(FeatureSet features, std::optional<HostShader> last) {
    if (auto begun = begin_assembly(); !begun) return begun;
    const Source* inputs = assembled_.get();
    if (parts_.hull != nullptr) {
      if (auto added = add_tessellation(); !added) return added;
      inputs = tessellated_.get();
    }
    sources_.fill(inputs);
    if (parts_.has_classic_geometry()) {
      if (auto added = add_geometry(*inputs); !added) return added;
    }
    if (auto added = add_streams(); !added) return added;
    if (last) {
      add_draw(*sources_[state_.streams.rasterised], std::move(*last));
    } else if (auto added = add_ngg(*inputs, features); !added) {
      return added;
    }
    write_scans(*inputs);
    return {};
  }

  Result<void> plan_streams() {
    if (auto begun = begin_assembly(); !begun) return begun;
    sources_.fill(assembled_.get());
    return add_streams().map([&] { write_scans(*assembled_); });
  }

 private:
  struct Scan {
    /// In the plan's shaders.
    size_t shader = 0;
    std::vector<Command> commands;
  };

  Result<void> begin_assembly() {
    if (state_.primitive_type == isa::PrimitiveType::None) {
      Error error = *plan_.cause;
      error.message += "; a route that can draw this needs VGT_PRIMITIVE_TYPE";
      return tl::unexpected(std::move(error));
    }
    if (state_.restart) add_scan(kStripScan, parts_.vertex->index);
    return {};
  }

  /// `scale` is from the source's primitives.
  void add_pass(HostShader shader, PassKind kind, const Source& source, Scale scale,
                isa::PrimitiveShape shape = isa::PrimitiveShape::Unknown) {
    Pass pass{.kind = kind};
    if (kind == PassKind::Draw) pass.vk_topology = vk_list_of(shape);
    if (source.scan() && scale.multiplier != 0) {
      pass.indirect_offset = kCommandsOffset + kCommandBytes * command_count_++;
      scans_[*source.scan()]->commands.push_back({*pass.indirect_offset, kind, scale});
    }
    plan_.route = kind == PassKind::MeshDraw ? Route::Mesh : Route::Compute;
    plan_.sizes.has_rings |= kind == PassKind::Dispatch;
    plan_.shaders.push_back(std::move(shader));
    plan_.end_pass(pass, scale);
  }

  void add_lone_lanes(HostShader shader, ir::Function function, const Source& source,
                      u32 threads_each) {
    shader.function = std::move(function);
    add_pass(std::move(shader), PassKind::Dispatch, source, {threads_each, kLoneLanesInGroup});
  }

  /// Its function is written last, once all that depend on it are known.
  void add_scan(u32 scan, u32 part) {
    scans_[scan] = Scan{plan_.shaders.size()};
    add_pass({.part = part}, PassKind::Dispatch, *assembled_, {.multiplier = 0});
  }

  void write_scans(const Source& inputs) {
    if (const auto& scan = scans_[kStripScan])
      plan_.shaders[scan->shader].function = scan_strips(layout_, scan->commands);
    if (const auto& scan = scans_[kTessellationScan])
      plan_.shaders[scan->shader].function = scan_tessellation(layout_, scan->commands);
    for (u32 stream = 0; stream < isa::kStreamCount; ++stream) {
      if (const auto& scan = scans_[scan_of_stream(stream)])
        plan_.shaders[scan->shader].function = scan_stream(layout_, inputs, stream, scan->commands);
    }
  }

  Result<void> add_tessellation() {
    const isa::TessellationState& state = *state_.tessellation;
    auto hs = halves_.hs_for_group();
    if (!hs) return pass_on(hs);
    layout_.lay_out_hull(off_chip_bytes(parts_, hs->function));
    plan_.sizes.most_tessellated = most_tessellated(state);
    if (parts_.vertex != parts_.hull) {
      const auto ls = halves_.ls();
      if (!ls) return pass_on(ls);
      add_lone_lanes(*ls, ls_pass(layout_, *assembled_, ls->function), *assembled_,
                     state.input_points);
    }
    hs->function = hs_pass(layout_, *assembled_, hs->function);
    add_pass(std::move(*hs), PassKind::Dispatch, *assembled_,
             {.divisor = parts_.patches_in_block()});
    add_scan(kTessellationScan, parts_.hull->index);
    tessellated_ = tessellated_primitives(layout_);
    return {};
  }

  Result<void> add_geometry(const Source& inputs) {
    const u32 used = state_.streams.enabled | 1U << state_.streams.rasterised;
    const auto es = halves_.es();
    if (!es) return pass_on(es);
    const auto gs = halves_.gs();
    if (!gs) return pass_on(gs);
    layout_.lay_out_geometry(used);
    add_lone_lanes(*es, es_pass(layout_, inputs, es->function), inputs, inputs.corners());
    add_lone_lanes(*gs, gs_pass(layout_, inputs, gs->function, used), inputs,
                   state_.geometry.instances);
    for (u32 stream = 0; stream < isa::kStreamCount; ++stream) {
      if (!test_bit(used, stream)) continue;
      add_scan(scan_of_stream(stream), gs->part);
      emitted_[stream] = emitted_primitives(layout_, inputs, stream);
      sources_[stream] = emitted_[stream].get();
    }
    return {};
  }

  Result<void> add_streams() {
    for (u32 stream = 0; stream < isa::kStreamCount; ++stream) {
      if (!test_bit(state_.streams.enabled, stream)) continue;
      const auto last = halves_.last(stream);
      if (!last) return pass_on(last);
      const Source& source = *sources_[stream];
      add_lone_lanes(*last, stream_pass(layout_, source, last->function, stream), source,
                     source.corners());
    }
    return {};
  }

  void add_record_draw(const Source& source, const ExportRecord& record, u32 part) {
    Scale vertices = plan_.sizes.records;
    vertices.factor = record.drawn();
    add_pass({record_draw(layout_, record), part}, PassKind::Draw, source, vertices, record.shape);
  }

  void add_draw(const Source& source, HostShader last) {
    const u32 corners = source.corners();
    const bool is_rectangle =
        parts_.rasterised_shape() == isa::PrimitiveShape::Rectangle && corners == 3;
    const auto shape = is_rectangle ? isa::PrimitiveShape::Rectangle
                                    : static_cast<isa::PrimitiveShape>(corners - 1);
    const PixelFeed* feed = parts_.primitive_feed();
    // A geometry shader's vertices are in the rings already, so the draw copies each corner again.
    const bool shares_corners =
        feed != nullptr && feed->takes_corners() && !parts_.has_classic_geometry();
    if (!is_rectangle && !shares_corners) {
      last.function = vertex_draw(layout_, source, last.function);
      return add_pass(std::move(last), PassKind::Draw, source, {.factor = corners}, shape);
    }
    const ExportRecord record{
        .exports = Exports(last.function, feed), .vertices = corners, .shape = shape};
    plan_.sizes.record_bytes = record.bytes();
    add_lone_lanes(last, record_pass(layout_, source, last.function, record), source, corners);
    add_record_draw(source, record, last.part);
  }

  Result<void> add_ngg(const Source& inputs, FeatureSet features) {
    const NggShape shape = NggShape::of(parts_.last->launch);
    auto ngg = halves_.ngg_group(shape.threads);
    if (!ngg) return pass_on(ngg);
    const ExportRecord record{Exports(ngg->function, parts_.primitive_feed()), shape.vertices,
                              shape.primitives, state_.geometry.shapes[0]};
    const Scale groups{state_.geometry.instances, shape.units};
    plan_.sizes.padding = shape.units - 1;
    // A mesh shader's primitives may share vertices, each of which can pass only one's feed.
    if (features.has(Feature::MeshShaders) && parts_.primitive_feed() == nullptr &&
        fits_mesh_shader(ngg->function, record)) {
      ngg->function = ngg_mesh(layout_, inputs, ngg->function, record);
      add_pass(std::move(*ngg), PassKind::MeshDraw, inputs, groups);
      return {};
    }
    plan_.sizes.records = groups;
    plan_.sizes.record_bytes = record.bytes();
    ngg->function = ngg_pass(layout_, inputs, ngg->function, record);
    add_pass(std::move(*ngg), PassKind::Dispatch, inputs, groups);
    add_record_draw(inputs, record, parts_.last->index);
    return {};
  }

  const Parts& parts_;
  const isa::GraphicsLaunch& state_;
  Halves& halves_;
  Plan& plan_;
  RingLayout layout_;
  std::unique_ptr<Source> assembled_;
  std::unique_ptr<Source> tessellated_;
  std::array<std::unique_ptr<Source>, isa::kStreamCount> emitted_;
  /// What the last stage takes, by stream.
  std::array<const Source*, isa::kStreamCount> sources_{};
  std::array<std::optional<Scan>, kScanCount> scans_;
  u32 command_count_ = 0;
};

}  // namespace

Result<void> plan_exact_route(const Parts& parts, FeatureSet features, Halves& halves,
                              std::optional<HostShader> last, Plan& plan) {
  return ExactPlanner(parts, halves, plan).plan_all(features, std::move(last));
}

Result<void> plan_stream_output(const Parts& parts, Halves& halves, Plan& plan) {
  return ExactPlanner(parts, halves, plan).plan_streams();
}

}  // namespace relane::routes
