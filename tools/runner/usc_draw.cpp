// A draw on the USC simulator. The rasteriser and the framebuffer are the interpreter's; vertex
// fetch and the planes of varyings are what a PowerVR's fixed-function units would give.
#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "interp/framebuffer.hpp"
#include "interp/rasteriser.hpp"
#include "runner/draw_job.hpp"
#include "runner/failure.hpp"
#include "runner/source_job.hpp"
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
  const auto* found = std::ranges::find(kColourLayouts, target.format);
  if (found != kColourLayouts.end())
    return static_cast<PixelFormat>(found - kColourLayouts.begin());
  const u32 components = isa::element_layout(target.format.data).components;
  return components == 1   ? PixelFormat::R32
         : components == 2 ? PixelFormat::Rg32
                           : PixelFormat::Rgba32;
}

/// A primitive on the screen.
class ScreenTriangle {
 public:
  ScreenTriangle(const Primitive& primitive, const interp::Viewport& view) : primitive_(primitive) {
    constexpr double kSubpixels = 256;
    const auto snapped = [](double pixels) {
      return std::nearbyint(pixels * kSubpixels) / kSubpixels;
    };
    for (u32 i = 0; i < 3; ++i) {
      const auto [x, y, z, w] = primitive[i]->position;
      x_[i] = snapped(view.x + (double{x} / w + 1) / 2 * view.width);
      y_[i] = snapped(view.y + (double{y} / w + 1) / 2 * view.height);
    }
  }

  std::array<float, 2> point_at(const interp::Weights& weights) const {
    const auto mix = [&](const std::array<double, 3>& at) {
      return static_cast<float>(at[0] + weights.linear[0] * (at[1] - at[0]) +
                                weights.linear[1] * (at[2] - at[0]));
    };
    return {mix(x_), mix(y_)};
  }

  /// Writes A, B and C of the plane through `value_at(vertex)`.
  template <typename ValueAt>
  void write_plane(std::span<simulator::RegisterState> plane, const ValueAt& value_at) const {
    const double first = value_at(*primitive_[0]);
    const double rise1 = value_at(*primitive_[1]) - first;
    const double rise2 = value_at(*primitive_[2]) - first;
    const double area = (x_[1] - x_[0]) * (y_[2] - y_[0]) - (x_[2] - x_[0]) * (y_[1] - y_[0]);
    const double a = area == 0 ? 0 : (rise1 * (y_[2] - y_[0]) - rise2 * (y_[1] - y_[0])) / area;
    const double b = area == 0 ? 0 : (rise2 * (x_[1] - x_[0]) - rise1 * (x_[2] - x_[0])) / area;
    const std::array terms{a, b, first - a * x_[0] - b * y_[0]};
    for (u32 i = 0; i < terms.size(); ++i)
      plane[i] = std::bit_cast<u32>(static_cast<float>(terms[i]));
  }

  void write_planes(const usc::Placement& wanted,
                    std::span<simulator::RegisterState> planes) const {
    for (u32 i = 0; i < wanted.count / usc::kPlaneSize; ++i) {
      const std::span plane = planes.subspan(size_t{i} * usc::kPlaneSize);
      const auto bits = [&](const ShadedVertex& v) {
        return v.parameters.at(wanted.location).at(wanted.component + i);
      };
      if (wanted.content == Content::FlatVarying) {
        plane[2] = bits(*primitive_[0]);
        continue;
      }
      write_plane(plane, [&](const ShadedVertex& vertex) {
        const double value = wanted.content == Content::DepthPlane ? vertex.position[2]
                             : wanted.content == Content::WPlane
                                 ? 1
                                 : std::bit_cast<float>(bits(vertex));
        return wanted.content == Content::LinearVarying ? value : value / vertex.position[3];
      });
    }
  }

 private:
  const Primitive& primitive_;
  std::array<double, 3> x_{};
  std::array<double, 3> y_{};
};

class SimulatedDraw {
 public:
  SimulatedDraw(Job& job, const UscRunOptions& options)
      : job_(job),
        state_(*job.draw),
        formats_(options.compile.pixel_formats),
        vertex_(job, 0, options),
        pixel_(job, 1, options),
        framebuffer_(state_, job.memory),
        quads_left_(options.step_limit) {}

  std::vector<usc::Program> run() {
    const u32 corners = state_.topology == isa::PrimitiveType::Points ? 1 : 3;
    const u32 stride = state_.topology == isa::PrimitiveType::Triangles ? 3 : 1;
    // Each task takes whole primitives, so in a strip it starts two vertices back.
    const u32 advance = ((usc::kTaskLanes - corners) / stride + 1) * stride;
    for (u32 instance = 0; instance < state_.instances && state_.count >= corners; ++instance) {
      for (u64 first = 0; first + corners <= state_.count; first += advance) {
        const std::vector<ShadedVertex> vertices = shade_vertices(
            first, std::min<u64>(state_.count - first, advance - stride + corners), instance);
        for (u32 at = 0; at + corners <= vertices.size(); at += stride) {
          Primitive primitive{&vertices[at], &vertices[at + corners / 2],
                              &vertices[at + corners - 1]};
          if (state_.topology == isa::PrimitiveType::TriangleStrip && (first + at) % 2 != 0) {
            std::swap(primitive[1], primitive[2]);
          }
          draw_primitive(primitive);
        }
      }
    }
    framebuffer_.resolve(job_.memory);
    return {vertex_.program(), pixel_.program()};
  }

 private:
  u32 vertex_index(u64 position) const {
    if (state_.index_bits == 0) return state_.base_vertex + low_half(position);
    ByteVector bytes =
        job_.read(state_.index_address + position * state_.index_bits / 8, state_.index_bits / 8);
    bytes.resize(sizeof(u32));
    return state_.base_vertex + load_le<u32>(bytes, 0);
  }

  interp::Quad32 fetch_attribute(u32 location, u32 vertex, u32 instance) const {
    const vulkan::VertexInput& input = job_.source->input;
    const auto attribute =
        std::ranges::find(input.attributes, location, &VkVertexInputAttributeDescription::location);
    if (attribute == input.attributes.end())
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
      }
    }
    return vertex;
  }

  std::vector<ShadedVertex> shade_vertices(u64 first, u64 count, u32 instance) {
    simulator::Task task = vertex_.new_task(count);
    for (u32 i = 0; i < count; ++i) load_vertex(task.lanes[i], vertex_index(first + i), instance);
    vertex_.run(task);
    std::vector<ShadedVertex> vertices;
    for (const simulator::Lane& lane : task.lanes) vertices.push_back(collect_vertex(lane));
    return vertices;
  }

  void draw_primitive(const Primitive& primitive) {
    const ScreenTriangle triangle(primitive, state_.viewports[0]);
    std::vector<Fragment> waiting;
    const auto add_quad = [&](interp::FragmentQuad quad) -> Result<void> {
      for (Fragment& fragment : quad) {
        if (pixel_.program().early_tests)
          fragment.coverage = framebuffer_.test_depth(fragment, fragment.coverage, {});
      }
      waiting.insert(waiting.end(), quad.begin(), quad.end());
      if (waiting.size() == usc::kTaskLanes) shade_fragments(triangle, std::exchange(waiting, {}));
      return {};
    };
    must(interp::rasterise(primitive, isa::shape_of(state_.topology), state_, {},
                           pixel_.program().per_sample, quads_left_, add_quad));
    if (!waiting.empty()) shade_fragments(triangle, waiting);
  }

  static void load_fragment(simulator::Lane& lane, const Fragment& fragment,
                            const ScreenTriangle& triangle) {
    const std::array centre{static_cast<float>(fragment.x) + 0.5F,
                            static_cast<float>(fragment.y) + 0.5F};
    const std::array sample{fragment.position[0], fragment.position[1]};
    lane.positions = {centre, sample, triangle.point_at(fragment.weights[1])};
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
      if (given.content != Content::Colour) continue;
      interp::Quad32 words{};
      for (u32 i = 0; i < given.count; ++i)
        words[i] = result_in(lane.specials[usc::pixel_output(given.first + i).index]);
      pixel.colors[given.location] =
          interp::decode_pixel(kColourLayouts[static_cast<u32>(formats_[given.location])],
                               std::as_bytes(std::span(words)));
    }
    return pixel;
  }

  void shade_fragments(const ScreenTriangle& triangle, const std::vector<Fragment>& fragments) {
    const usc::Program& program = pixel_.program();
    simulator::Task task = pixel_.new_task(fragments.size());
    for (const usc::Placement& wanted : program.layout) {
      if (wanted.file != usc::RegisterFile::Coefficient) continue;
      triangle.write_planes(wanted, std::span(task.coefficients).subspan(wanted.first));
    }
    for (size_t i = 0; i < fragments.size(); ++i)
      load_fragment(task.lanes[i], fragments[i], triangle);
    pixel_.run(task);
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
};

}  // namespace

std::vector<usc::Program> draw_on_usc_simulator(Job& job, UscRunOptions options) {
  if (job.shaders.size() != 2 || job.shaders[0].program.stage != Stage::Vertex ||
      (job.source && (job.source->modules.size() != 2 || !job.source->stream_buffers.empty()))) {
    give_up(ErrorKind::Unsupported, "the simulator draws with only a vertex and a pixel shader");
  }
  using enum isa::PrimitiveType;
  if (job.indirect || job.draw->index_bits == 8 || job.draw->takes_nearest_state) {
    give_up(ErrorKind::Unsupported,
            R"(the simulator has no "indirect", "host_state" or 8-bit indices)");
  }
  const isa::PrimitiveType type = job.draw->topology;
  if (type != Points && type != Triangles && type != TriangleStrip)
    give_up(ErrorKind::Unsupported, "the simulator draws points, triangles and their strips");
  std::ranges::transform(job.draw->targets, options.compile.pixel_formats.begin(),
                         pixel_format_for);
  return SimulatedDraw(job, options).run();
}

}  // namespace relane::runner
