// A draw on the USC simulator. The rasteriser and the framebuffer are the interpreter's; vertex
// fetch and the registers at launch are what a PowerVR's fixed-function units would give.
#include <algorithm>
#include <bit>
#include <utility>

#include "interp/assembly.hpp"
#include "interp/framebuffer.hpp"
#include "interp/rasteriser.hpp"
#include "runner/draw_job.hpp"
#include "runner/failure.hpp"
#include "runner/source_job.hpp"
#include "runner/usc_planes.hpp"
#include "runner/usc_shader.hpp"

namespace relane::runner {
namespace {

using interp::Fragment;
using interp::Primitive;
using interp::ShadedVertex;
using usc::Content;
using usc::PixelFormat;

/// How the simulated registers hold a colour, for each PixelFormat.
constexpr std::array<isa::Format, 8> kColourLayouts = [] {
  using enum isa::DataFormat;
  using enum isa::NumberFormat;
  return std::array<isa::Format, 8>{{{D8_8_8_8, Unorm},
                                     {D8_8_8_8, Snorm},
                                     {D16_16_16_16, Unorm},
                                     {D16_16_16_16, Snorm},
                                     {D16_16_16_16, Float},
                                     {D32, Uint},
                                     {D32_32, Uint},
                                     {D32_32_32_32, Uint}}};
}();

/// The shader packs a format that it can; for blending and the rest, it hands over whole words.
PixelFormat pixel_format_for(const interp::Target& target) {
  if (target.blend) return PixelFormat::Rgba32;
  if (target.format.number == isa::NumberFormat::Srgb) return PixelFormat::Rgba16Unorm;
  const auto* found = std::ranges::find(kColourLayouts, target.format);
  if (found != kColourLayouts.end())
    return static_cast<PixelFormat>(found - kColourLayouts.begin());
  const u32 components = isa::element_layout(target.format.data).components;
  return components == 1   ? PixelFormat::R32
         : components == 2 ? PixelFormat::Rg32
                           : PixelFormat::Rgba32;
}

class SimulatedDraw {
 public:
  SimulatedDraw(Job& job, const UscRunOptions& options, UscMemory& memory)
      : job_(job),
        state_(*job.draw),
        formats_(options.compile.pixel_formats),
        vertex_(job, 0, options, memory),
        pixel_(job, 1, options, memory),
        framebuffer_(state_, job.memory),
        quads_left_(options.step_limit) {
    u32 culls = 0;
    for (const usc::Placement& given : vertex_.program().layout) {
      if (given.content == Content::ClipDistances) outputs_.clip_distances = low_mask(given.count);
      if (given.content == Content::CullDistances) culls = given.count;
    }
    if (first_cull() + culls > interp::kFirstUserPlane) refuse("a vertex has over 8 distances");
    outputs_.cull_distances = low_mask(culls) << first_cull();
  }

  std::vector<usc::Program> run() {
    const u32 primitives = interp::primitive_count(state_.topology, state_.count);
    for (u32 instance = 0; instance < state_.instances && primitives != 0; ++instance) {
      for (u32 next = 0; next < primitives;) next = draw_batch(next, primitives, instance);
    }
    framebuffer_.resolve(job_.memory);
    return {vertex_.program(), pixel_.program()};
  }

 private:
  u32 first_cull() const { return std::popcount(outputs_.clip_distances); }

  u32 vertex_index(u64 position) const {
    if (state_.index_bits == 0) return state_.base_vertex + low_half(position);
    ByteVector bytes =
        job_.read(state_.index_address + position * state_.index_bits / 8, state_.index_bits / 8);
    bytes.resize(sizeof(u32));
    return state_.base_vertex + load_le<u32>(bytes, 0);
  }

  interp::Quad32 fetch_attribute(u32 location, u32 vertex, u32 instance) const {
    const vulkan::VertexInput& input = job_.source->input;
    // Of several at one location, Mesa takes the last.
    const auto attribute = std::find_if(input.attributes.rbegin(), input.attributes.rend(),
                                        [&](const auto& one) { return one.location == location; });
    if (attribute == input.attributes.rend())
      refuse("the job has no attribute at location {}", location);
    const VkVertexInputBindingDescription& buffer = input.bindings[attribute->binding];
    const u64 index = buffer.inputRate == VK_VERTEX_INPUT_RATE_INSTANCE ? instance : vertex;
    const u64 address = job_.source->vertex_buffers[buffer.binding].address +
                        index * buffer.stride + attribute->offset;
    const isa::Format format = format_from_vk(attribute->format);
    return interp::decode_pixel(format, job_.read(address, isa::element_layout(format.data).bytes));
  }

  void load_vertex(simulator::Lane& lane, u32 vertex, u32 instance) const {
    for (const usc::Placement& wanted : vertex_.program().layout) {
      if (wanted.file != usc::RegisterFile::VertexInput) continue;
      interp::Quad32 words{};  // A job's one draw starts at instance 0.
      if (wanted.content == Content::Attribute)
        words = fetch_attribute(wanted.location, vertex, instance);
      if (wanted.content == Content::VertexIndex) words = {vertex};
      if (wanted.content == Content::InstanceIndex) words = {instance};
      if (wanted.content == Content::BaseVertex) words = {state_.base_vertex};
      std::copy_n(words.begin(), wanted.count, &lane.vertex_inputs[wanted.first]);
    }
  }

  static u32 result_in(const simulator::RegisterState& held) {
    if (!held.ready()) give_up(ErrorKind::Internal, "the USC program left an output unwritten");
    return held.value;
  }

  ShadedVertex collect_vertex(const simulator::Lane& lane) const {
    if (!lane.emitted) give_up(ErrorKind::Internal, "the USC program did not emit its vertex");
    ShadedVertex vertex;
    for (const usc::Placement& given : vertex_.program().layout) {
      for (u32 i = 0; given.file == usc::RegisterFile::VertexOutput && i < given.count; ++i) {
        const u32 bits = result_in(lane.vertex_outputs[given.first + i]);
        if (given.content == Content::Position) vertex.position[i] = std::bit_cast<float>(bits);
        if (given.content == Content::PointSize) vertex.point_size = std::bit_cast<float>(bits);
        if (given.content == Content::Varying) vertex.parameters.at(given.location)[i] = bits;
        if (given.content == Content::Layer) vertex.layer = bits;
        if (given.content == Content::Viewport) vertex.viewport = bits;
        if (given.content == Content::ClipDistances || given.content == Content::CullDistances) {
          const u32 first = given.content == Content::CullDistances ? first_cull() : 0;
          vertex.distances[first + i] = std::bit_cast<float>(bits);
        }
      }
    }
    return vertex;
  }

  /// Draws as many primitives from `first` on as one task has vertices for, and gives the next.
  u32 draw_batch(u32 first, u32 end, u32 instance) {
    // By lane, the vertex's place in the draw.
    std::vector<u32> places;
    std::vector<std::array<u32, 3>> primitives;
    for (; first < end && places.size() + 3 <= usc::kTaskLanes; ++first) {
      const interp::AssembledPrimitive assembled =
          interp::assemble_primitive(state_.topology, state_.count, first);
      std::array<u32, 3>& lanes = primitives.emplace_back();
      for (u32 corner = 0; corner < 3; ++corner) {
        const u32 place = assembled.vertices[std::min(corner, assembled.corners - 1)];
        lanes[corner] = static_cast<u32>(std::ranges::find(places, place) - places.begin());
        if (lanes[corner] == places.size()) places.push_back(place);
      }
    }
    simulator::Task task = vertex_.new_task(places.size());
    for (size_t i = 0; i < places.size(); ++i) {
      load_vertex(task.lanes[i], vertex_index(places[i]), instance);
    }
    vertex_.run({&task, 1});
    std::vector<ShadedVertex> vertices;
    for (const simulator::Lane& lane : task.lanes) vertices.push_back(collect_vertex(lane));
    for (const auto& [a, b, c] : primitives)
      draw_primitive({&vertices[a], &vertices[b], &vertices[c]});
    return first;
  }

  void draw_primitive(const Primitive& primitive) {
    const ScreenPrimitive screen(primitive, isa::shape_of(state_.topology),
                                 state_.viewport(primitive[0]->viewport), first_cull());
    std::vector<Fragment> waiting;
    const auto add_quad = [&](interp::FragmentQuad quad) -> Result<void> {
      for (Fragment& fragment : quad) {
        for (u32 i = 0; i < state_.samples; ++i) {
          const u32 place = usc_sample_locations(state_.samples) >> (8 * i);
          fragment.sample_depths[i] =
              screen.depth_at({float(16 * fragment.x + bit_field(place, 0, 4)) / 16,
                               float(16 * fragment.y + bit_field(place, 4, 4)) / 16});
        }
        if (pixel_.program().early_tests)
          fragment.coverage = framebuffer_.test_depth(fragment, fragment.coverage, {});
      }
      waiting.insert(waiting.end(), quad.begin(), quad.end());
      if (waiting.size() == usc::kTaskLanes) shade_fragments(screen, std::exchange(waiting, {}));
      return {};
    };
    must(interp::rasterise(primitive, isa::shape_of(state_.topology), state_, outputs_,
                           pixel_.program().per_sample, quads_left_, add_quad));
    if (!waiting.empty()) shade_fragments(screen, waiting);
  }

  static void load_fragment(simulator::Lane& lane, const Fragment& fragment,
                            const ScreenPrimitive& screen) {
    const std::array centre{static_cast<float>(fragment.x) + 0.5F,
                            static_cast<float>(fragment.y) + 0.5F};
    const std::array sample{fragment.position[0], fragment.position[1]};
    lane.positions = {screen.for_planes(centre), screen.for_planes(sample),
                      screen.for_planes({fragment.centroid[0], fragment.centroid[1]})};
    lane.specials[usc::kTileX.index] = std::bit_cast<u32>(lane.positions[0][0]);
    lane.specials[usc::kTileY.index] = std::bit_cast<u32>(lane.positions[0][1]);
    lane.specials[usc::kFaceOrientation.index] = fragment.front ? 0 : 1;
    lane.specials[usc::kRenderLayer.index] = fragment.layer;
    lane.coverage = fragment.coverage;
    lane.specials[usc::kPixelX.index] = std::bit_cast<u32>(centre[0]);
    lane.specials[usc::kPixelY.index] = std::bit_cast<u32>(centre[1]);
    lane.specials[usc::kSampleX.index] = std::bit_cast<u32>(sample[0]);
    lane.specials[usc::kSampleY.index] = std::bit_cast<u32>(sample[1]);
    lane.specials[usc::kSampleNumber.index] = fragment.sample;
  }

  interp::ShadedPixel collect_pixel(const simulator::Lane& lane) const {
    interp::ShadedPixel pixel;
    if (pixel_.program().writes_depth) pixel.depth = std::bit_cast<float>(result_in(lane.depth));
    for (const usc::Placement& given : pixel_.program().layout) {
      if (given.file != usc::RegisterFile::PixelOutput) continue;
      interp::Quad32 words{};
      for (u32 i = 0; i < given.count; ++i)
        words[i] = result_in(lane.specials[usc::pixel_output(given.first + i).index]);
      (given.content == Content::Colour ? pixel.colors[given.location].emplace()
                                        : pixel.second_source) =
          interp::decode_pixel(kColourLayouts[static_cast<u32>(formats_[given.location])],
                               std::as_bytes(std::span(words)));
    }
    return pixel;
  }

  void shade_fragments(const ScreenPrimitive& screen, const std::vector<Fragment>& fragments) {
    const usc::Program& program = pixel_.program();
    simulator::Task task = pixel_.new_task(fragments.size());
    for (const usc::Placement& wanted : program.layout) {
      if (wanted.file != usc::RegisterFile::Coefficient) continue;
      screen.write_planes(wanted, std::span(task.coefficients).subspan(wanted.first));
    }
    for (size_t i = 0; i < fragments.size(); ++i)
      load_fragment(task.lanes[i], fragments[i], screen);
    pixel_.run({&task, 1});
    for (size_t i = 0; i < fragments.size(); ++i) {
      u32 coverage = fragments[i].coverage;
      if (coverage == 0 || (program.discards && !task.lanes[i].fed_back)) continue;
      const interp::ShadedPixel pixel = collect_pixel(task.lanes[i]);
      if (!program.early_tests)
        coverage = framebuffer_.test_depth(fragments[i], coverage, pixel.depth);
      framebuffer_.write(fragments[i], coverage, pixel);
    }
  }

  Job& job_;
  const DrawJob& state_;
  std::array<PixelFormat, 8> formats_;
  UscShader vertex_;
  UscShader pixel_;
  interp::Framebuffer framebuffer_;
  u64 quads_left_;
  isa::VertexState outputs_;
};

}  // namespace

std::vector<usc::Program> draw_on_usc_simulator(Job& job, UscRunOptions options,
                                                UscMemory& memory) {
  if (job.shaders.size() != 2 || job.shaders[0].program.stage != Stage::Vertex ||
      (job.source && job.source->modules.size() != 2)) {
    give_up(ErrorKind::Unsupported, "the simulator draws with only a vertex and a pixel shader");
  }
  if (job.source && !job.source->stream_buffers.empty()) {
    give_up(ErrorKind::Unsupported, "the simulator has no transform feedback");
  }
  using enum isa::PrimitiveType;
  if (job.indirect || job.draw->index_bits == 8 || job.draw->takes_nearest_state) {
    give_up(ErrorKind::Unsupported,
            R"(the simulator has no "indirect", "host_state" or 8-bit indices)");
  }
  const isa::PrimitiveType type = job.draw->topology;
  if (type != Points && type != Lines && type != LineStrip && type != Triangles &&
      type != TriangleStrip && type != TriangleFan) {
    give_up(ErrorKind::Unsupported,
            "the simulator draws points, lines, triangles, strips and fans");
  }
  std::ranges::transform(job.draw->targets, options.compile.pixel_formats.begin(),
                         pixel_format_for);
  return SimulatedDraw(job, options, memory).run();
}

}  // namespace relane::runner
