#include "runner/draw_job.hpp"

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <bit>

#include "embedding/job_format.hpp"
#include "embedding/names.hpp"
#include "interp/framebuffer.hpp"
#include "isa/launch/launch.hpp"
#include "runner/failure.hpp"
#include "runner/job_command.hpp"
#include "runner/job_file.hpp"
#include "runner/job_registers.hpp"
#include "runner/job_viewport.hpp"

namespace relane::runner {
namespace {

namespace job_key = embedding::job_key;

using embedding::kMaxTargetLayers;
using embedding::kMaxTargetSide;

constexpr size_t kMaxViewports = 16;

constexpr Stage kDrawStages[] = {Stage::Vertex,   Stage::Hull, Stage::Domain,
                                 Stage::Geometry, Stage::Copy, Stage::Pixel};

constexpr std::string_view kBackHalf = "back_half";

struct TargetFormat {
  std::string_view name;
  isa::Format format;
  VkFormat vulkan;
};

constexpr TargetFormat kTargetFormats[] = {
#define RELANE_TARGET(bits, name, number, vulkan) \
  {#bits "_" name, {isa::DataFormat::D##bits, isa::NumberFormat::number}, VK_FORMAT_##vulkan}
#include "embedding/target_formats.def"
#undef RELANE_TARGET
};

// In the order of its enum.
constexpr std::string_view kCullNames[] = {"none", "front", "back"};

isa::Format read_target_format(const JsonValue& name) {
  std::vector<std::string_view> names;
  for (const TargetFormat& known : kTargetFormats) names.push_back(known.name);
  return kTargetFormats[name.choice(names)].format;
}

interp::BlendEquation blend_equation(u32 control, bool alpha, u32 target) {
  using namespace isa::fields::CB_BLEND_CONTROL;
  const auto factor = [&](const isa::Field& field) {
    const u32 number = field.in(control);
    if (number <= 10 || (number >= 15 && number <= 18))
      return static_cast<interp::BlendFactor>(number);
    give_up(ErrorKind::Unsupported, "a job cannot use blend factor {} (CB_BLEND{}_CONTROL)", number,
            target);
  };
  const u32 op = (alpha ? ALPHA_COMB_FCN : COLOR_COMB_FCN).in(control);
  if (op > 4) refuse("CB_BLEND{}_CONTROL holds the unknown function {}", target, op);
  return {factor(alpha ? ALPHA_SRCBLEND : COLOR_SRCBLEND), static_cast<interp::BlendOp>(op),
          factor(alpha ? ALPHA_DESTBLEND : COLOR_DESTBLEND)};
}

std::optional<interp::Blend> find_blend(const Shader& pixel, u32 target, isa::Format format) {
  using namespace isa::fields::CB_BLEND_CONTROL;
  const isa::GivenRegisters registers(pixel);
  const u32 control = registers.get(isa::register_after(kAddress, target));
  const bool bypassed =
      registers.is_set(isa::fields::CB_COLOR_INFO::BLEND_BYPASS.of(cb_color_info(target)));
  if (!ENABLE.is_set_in(control) || bypassed || isa::is_integer(format.number)) return std::nullopt;
  return interp::Blend{blend_equation(control, false, target),
                       blend_equation(control, SEPARATE_ALPHA_BLEND.is_set_in(control), target)};
}

void clear_target(const JsonValue& clear, const interp::Target& target, u64 bytes, Job& job) {
  const std::vector<JsonValue> values = clear.is_array() ? clear.elements() : std::vector{clear};
  interp::Quad32 channels{};
  if (values.size() > channels.size()) clear.reject("a pixel has four channels");
  for (size_t index = 0; index < values.size(); ++index) {
    channels[index] = isa::is_integer(target.format.number)
                          ? values[index].word()
                          : std::bit_cast<u32>(static_cast<float>(values[index].real()));
  }
  ByteVector pixel(isa::element_layout(target.format.data).bytes);
  interp::encode_pixel(target.format, channels, pixel);
  const std::span<std::byte> texels = job.memory.from(target.address);
  for (u64 at = 0; at < bytes; at += pixel.size()) std::ranges::copy(pixel, &texels[at]);
}

interp::Target read_target(const JsonValue& object, isa::Format format, const DrawJob& draw,
                           Job& job) {
  const interp::Target target{.address = object["address"].number(), .format = format};
  const u64 bytes = draw.bytes_of(target);
  require_mapped(object["address"], bytes, job);
  if (bytes * draw.samples > kMaxJobBytes) object.reject("its samples take too much memory");
  if (const auto clear = object.find("clear")) clear_target(*clear, target, bytes, job);
  return target;
}

void read_targets(const JsonValue& root, DrawJob& draw, Job& job) {
  for (const JsonValue& object : root["targets"].elements()) {
    const auto index = static_cast<u32>(draw.targets.size());
    if (index == isa::kColorTargetCount) object.reject("there are only 8 colour targets");
    object.allow_keys({"address", "format", "clear"});
    interp::Target target = read_target(object, read_target_format(object["format"]), draw, job);
    const Shader pixel = job.shaders.back().shader();
    if (!draw.takes_nearest_state) check_target_registers(pixel, index, target.format);
    const auto blend = catching([&] { return find_blend(pixel, index, target.format); });
    if (blend || !draw.takes_nearest_state)
      target.blend = must(Result<std::optional<interp::Blend>>(blend));
    draw.targets.push_back(target);
    // The shader must know what the target holds.
    job.shaders.back().program.registers.push_back(
        {cb_color_info(index),
         isa::fields::CB_COLOR_INFO::NUMBER_TYPE.placed(color_number_type(target.format)) |
             isa::fields::CB_COLOR_INFO::FORMAT.placed(static_cast<u32>(target.format.data))});
  }
  if (const auto object = root.find("depth")) {
    object->allow_keys({"address", "compare", "clear"});
    draw.depth = read_target(*object, {isa::DataFormat::D32, isa::NumberFormat::Float}, draw, job);
    if (const auto compare = object->find("compare")) {
      draw.depth_compare =
          static_cast<interp::DepthCompare>(compare->choice(embedding::kCompareNames));
    }
  }
}

interp::Viewport read_viewport(const JsonValue& box, const DrawJob& draw) {
  const std::vector<u32> sides = box.words();
  if (sides.size() != 4 || sides[2] == 0 || sides[3] == 0 ||
      u64{sides[0]} + sides[2] > draw.width || u64{sides[1]} + sides[3] > draw.height) {
    box.reject("expected x, y, width and height, within the targets");
  }
  const auto side = [&](u32 index) { return static_cast<float>(sides[index]); };
  return {side(0), side(1), side(2), side(3)};
}

void read_screen(const JsonValue& root, DrawJob& draw) {
  const auto [width, height, layers] = root["size"].extent();
  if (std::max(width, height) > kMaxTargetSide || layers > kMaxTargetLayers) {
    root["size"].reject(
        fmt::format("the most is {0} by {0}, with {1} layers", kMaxTargetSide, kMaxTargetLayers));
  }
  draw.width = width;
  draw.height = height;
  draw.layers = layers;
  if (const auto samples = root.find("samples")) {
    draw.samples = samples->word();
    if (draw.samples != 1 && draw.samples != 4) samples->reject("expected 1 or 4");
  }
  if (const auto viewports = root.find("viewports")) {
    for (const JsonValue& box : viewports->elements())
      draw.viewports.push_back(read_viewport(box, draw));
    if (draw.viewports.size() > kMaxViewports) viewports->reject("there are only 16 viewports");
  }
  if (draw.viewports.empty()) {
    draw.viewports.push_back({0, 0, static_cast<float>(width), static_cast<float>(height)});
  }
}

std::vector<GuestShader> read_stages(const JsonValue& root, Arch arch) {
  std::vector<GuestShader> shaders;
  for (const Stage stage : kDrawStages) {
    const std::string_view key = embedding::name_of(stage);
    if (stage != Stage::Pixel && !root.find(key)) continue;
    const std::string_view others[] = {kBackHalf, job_key::kTargetSwizzles};
    GuestShader& shader = shaders.emplace_back(read_shader(
        root[key], arch, stage, std::span(others).first(stage == Stage::Pixel ? 2 : 1)));
    if (const auto shared = root.find(job_key::kRegisters)) read_registers(*shared, shader.program);
  }
  if (shaders.size() == 1)
    root.reject(R"(a draw needs "vertex", or the stage that it is merged into)");
  return shaders;
}

}  // namespace

u32 vk_target_format(isa::Format format) {
  const auto* found = std::ranges::find(kTargetFormats, format, &TargetFormat::format);
  return found == std::end(kTargetFormats) ? VK_FORMAT_UNDEFINED : found->vulkan;
}

isa::Format format_from_vk(u32 vk_format) {
  if (vk_format == VK_FORMAT_R32G32B32_SFLOAT)
    return {isa::DataFormat::D32_32_32, isa::NumberFormat::Float};
  for (const TargetFormat& known : kTargetFormats) {
    if (static_cast<u32>(known.vulkan) == vk_format) return known.format;
  }
  give_up(ErrorKind::Unsupported, "an attribute cannot have VkFormat {} here", vk_format);
}

void read_draw(const JsonValue& root, Arch arch, Job& job) {
  root.allow_keys({job_key::kVersion,
                   job_key::kArch,
                   job_key::kStage,
                   job_key::kMemory,
                   "source",
                   "vertex",
                   "hull",
                   "domain",
                   "geometry",
                   "copy",
                   "pixel",
                   job_key::kRegisters,
                   "count",
                   job_key::kIndirect,
                   job_key::kHostState,
                   "instances",
                   "base_vertex",
                   "topology",
                   "cull",
                   "indices",
                   "size",
                   "samples",
                   "viewports",
                   "targets",
                   "depth"});
  std::vector<GuestShader> shaders = read_stages(root, arch);
  DrawJob draw;
  if (const auto state = root.find(job_key::kHostState))
    draw.takes_nearest_state = state->choice(embedding::kHostStates) != 0;
  draw.topology = settle_topology(root, shaders);
  read_draw_size(root, shaders, draw, job);
  for (GuestShader& shader : shaders) {
    const JsonValue object = root[embedding::name_of(shader.program.stage)];
    give_sample_count(root, shader);
    if (const auto back = object.find(kBackHalf)) read_back_half(*back, shader.program, job);
    settle_launch(object, shader.program);
    job.add_shader(std::move(shader));
  }
  if (const auto value = root.find("cull"))
    draw.cull = static_cast<interp::Cull>(value->choice(kCullNames));
  read_screen(root, draw);
  read_draw_registers(root, job, draw);
  if (draw.takes_nearest_state && !root.find("viewports"))
    take_guest_viewport(job.shaders[job.shaders.size() - 2].shader(), draw);
  settle_viewport(job.shaders[job.shaders.size() - 2].program, draw);
  read_targets(root, draw, job);
  job.draw = std::make_shared<DrawJob>(std::move(draw));
}

}  // namespace relane::runner
