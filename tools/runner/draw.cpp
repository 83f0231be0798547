#include "runner/draw.hpp"

#include <chrono>

#include "runner/failure.hpp"
#include "runner/stage_resources.hpp"

namespace relane::runner {
namespace {

/// Each stage has a descriptor set of its own, and half of the push constants that Vulkan promises.
Layout stage_layout(const DeviceMemory& memory, u32 index) {
  constexpr u32 kPushBytes = 64;
  Layout layout = memory.layout();
  layout.set = index;
  layout.push_constant_offset = index * kPushBytes;
  layout.push_constant_bytes = kPushBytes;
  return layout;
}

}  // namespace

RunReport submit_draw(vulkan::Device& device, Job& job, DeviceMemory& memory,
                      const vulkan::DrawModules& modules, const vulkan::BoundResources& resources,
                      u32 timed_runs, const std::function<void()>& check,
                      const std::function<void()>& drawn) {
  const DrawJob& state = *job.draw;
  const vulkan::Attachments attachments(device, state, job.memory);
  std::optional<vulkan::Buffer> indices;
  if (state.index_bits != 0 && state.count != 0) {
    indices.emplace(device, job.read(state.index_address, u64{state.count} * state.index_bits / 8));
  }

  RunReport report;
  const auto start = std::chrono::steady_clock::now();
  const vulkan::DrawPipeline pipeline(device, state, modules, resources);
  report.pipeline_seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

  const vulkan::Recording draw =
      pipeline.draw(attachments, indices ? VkBuffer{*indices} : VK_NULL_HANDLE);
  device.submit(draw);
  if (check) check();
  memory.download(job.memory);
  attachments.download(job.memory);
  if (drawn) drawn();
  report.run_seconds = device.fastest_of(timed_runs, draw);
  return report;
}

RunReport draw_on_vulkan(vulkan::Device& device, Job& job, const RunOptions& options) {
  if (job.shaders.size() != 2) give_up(ErrorKind::Unsupported, "a draw takes two shaders");
  DeviceMemory memory(device, job, options.addressing);
  const std::array parts{
      part_of(job.shaders[0], device.host(VK_SHADER_STAGE_VERTEX_BIT), stage_layout(memory, 0)),
      part_of(job.shaders[1], device.host(VK_SHADER_STAGE_FRAGMENT_BIT), stage_layout(memory, 1))};
  std::vector<CompiledShader> compiled =
      compile_parts(parts, &job.memory, memory.with_bindable_ranges(options.compile));
  const CompiledShader& vertex = compiled[0];
  const CompiledShader& pixel = compiled[1];
  if (job.draw->topology == isa::PrimitiveType::Points && !vertex.module.stage.writes_point_size) {
    give_up(ErrorKind::Unsupported, "to draw points, the vertex shader must export their size");
  }

  StageResources resources(device, memory);
  resources.add(vertex, stage_layout(memory, 0));
  resources.add(pixel, stage_layout(memory, 1));
  const vulkan::DrawModules modules{.stages = {{VK_SHADER_STAGE_VERTEX_BIT, vertex.module.spirv},
                                               {VK_SHADER_STAGE_FRAGMENT_BIT, pixel.module.spirv}},
                                    .topology = vulkan::topology_of(job.draw->topology),
                                    .written_targets = pixel.module.stage.output_locations};
  std::vector<Fault> unmapped;
  RunReport report = submit_draw(device, job, memory, modules, resources.bind(), options.timed_runs,
                                 [&] { unmapped = resources.check_faults(); });
  report.unmapped = std::move(unmapped);
  report.shaders = std::move(compiled);
  return report;
}

Result<void> draw_on_interpreter(Job& job, u64 step_limit) {
  std::vector<Shader> shaders;
  for (const GuestShader& each : job.shaders) shaders.push_back(each.shader());
  std::vector<interp::BoundShader> parts;
  for (size_t i = 0; i < shaders.size(); ++i)
    parts.push_back({shaders[i], job.shaders[i].user_data, job.shaders[i].code_address});
  return interp::run_draw({parts, *job.draw, step_limit}, job.memory);
}

}  // namespace relane::runner
