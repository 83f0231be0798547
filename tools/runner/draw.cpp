#include "runner/draw.hpp"

#include <chrono>
#include <deque>

#include "isa/launch/launch.hpp"
#include "relane/indirect.hpp"
#include "runner/failure.hpp"
#include "runner/stage_resources.hpp"
#include "runner/vulkan/compute_pipeline.hpp"

namespace relane::runner {
namespace {

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Runs a program's passes. Each is submitted and checked before the next is made, so that an
/// indirect command is known by the time that spills are sized for it.
class PassRunner {
 public:
  PassRunner(vulkan::Device& device, Job& job, const RunOptions& options)
      : device_(device),
        job_(job),
        options_(options),
        memory_(device, job, options.addressing),
        parts_(parts_of(job)),
        report_{compile_parts(parts_, &job.memory, memory_.target(),
                              memory_.with_bindable_ranges(options.compile))} {}

  RunReport run() && {
    make_rings();
    const auto last = static_cast<u32>(report_.program.passes.size() - 1);
    for (u32 pass = 0; pass < last; ++pass) dispatch(pass);
    draw(last);
    return std::move(report_);
  }

 private:
  const Shader& last_vertex_stage() const { return parts_[parts_.size() - 2].shader; }

  void make_rings() {
    constexpr u32 kPattern = 0xdeadbeef;
    const u64 asked = ring_bytes(report_.program, report_.command);
    if (asked == 0) return;
    const u64 bytes = std::max(asked, options_.ring_bytes);
    if (const u32 most = device_.limits().maxStorageBufferRange; bytes > most) {
      give_up(ErrorKind::MissingFeature, "the draw needs rings of {} bytes; the device allows {}",
              bytes, most);
    }
    if (bytes > kMaxJobBytes) {
      give_up(ErrorKind::LimitExceeded, "the draw needs rings of {} bytes; the limit is {} MiB",
              bytes, kMaxJobBytes >> 20);
    }
    report_.ring_bytes = bytes;
    rings_.emplace(device_, bytes);
    // New memory is often zero, which would hide a pass that reads what none wrote.
    if (device_.validates()) rings_->clear(kPattern);
  }

  template <typename T>
  T read_rings(u64 offset) const {
    T value{};
    if (!rings_ || offset + sizeof value > rings_->size())
      give_up(ErrorKind::Internal, "the rings are too small for their own header");
    rings_->read(offset, std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }

  vulkan::Command command_of(u32 index) const {
    const std::optional<u32> offset = report_.program.passes[index].indirect_offset;
    if (!offset) return {pass_size(report_.program, index, report_.command)};
    return {read_rings<std::array<u32, 3>>(*offset), *rings_, *offset};
  }

  const vulkan::BoundResources& bind(const Pass& pass, u64 workgroups) {
    StageResources& resources =
        resources_.emplace_back(device_, memory_, rings_ ? VkBuffer{*rings_} : VK_NULL_HANDLE);
    for (const CompiledShader& shader : report_.shaders_of(pass)) {
      const bool is_pixel = shader.analysis.vk_stage() == VK_SHADER_STAGE_FRAGMENT_BIT;
      resources.add(shader, is_pixel ? 1 : workgroups);
    }
    return bound_.emplace_back(resources.bind());
  }

  void check_faults() {
    for (const Fault& fault : resources_.back().check_faults()) report_.notes.push_back(fault);
  }

  void dispatch(u32 index) {
    const Pass& pass = report_.program.passes[index];
    const vulkan::Command command = command_of(index);
    const vulkan::BoundResources& bound = bind(pass, command.product());
    const Module& module = report_.shaders[pass.first_shader].module;
    const auto start = std::chrono::steady_clock::now();
    pipelines_.emplace_back(device_, module.spirv, bound, module.subgroup_size);
    report_.pipeline_seconds += seconds_since(start);
    device_.submit(dispatches_.emplace_back(pipelines_.back().run(command)));
    check_faults();
  }

  vulkan::DrawModules modules_of(const Pass& pass) const {
    vulkan::DrawModules modules{
        .patch_size = pass.patch_size,
        .written_targets = report_.shaders.back().module.stage.output_locations,
        .vertices = report_.shaders[report_.shaders.size() - 2].module.stage};
    for (const CompiledShader& shader : report_.shaders_of(pass)) {
      modules.stages.push_back({static_cast<VkShaderStageFlagBits>(shader.analysis.vk_stage()),
                                shader.module.spirv, shader.module.subgroup_size});
    }
    if (pass.vk_topology) {
      modules.topology = static_cast<VkPrimitiveTopology>(*pass.vk_topology);
    } else if (pass.kind == PassKind::GuestDraw) {
      modules.topology = vulkan::topology_of(job_.draw->topology);
    }
    modules.restarts = pass.kind == PassKind::GuestDraw && restarts_strips();
    return modules;
  }

  bool restarts_strips() const {
    using enum isa::PrimitiveType;
    const DrawJob& draw = *job_.draw;
    const auto restart = must(isa::describe_launch(last_vertex_stage())).graphics.restart;
    if (interp::restarts_in(draw, restart, job_.memory).empty()) return false;
    constexpr std::array kStrips{LineStrip, TriangleStrip, TriangleFan, LineStripAdjacency,
                                 TriangleStripAdjacency};
    if (std::ranges::count(kStrips, draw.topology) == 0 ||
        restart->for_indices_of(draw.index_bits) != low_mask(draw.index_bits)) {
      give_up(ErrorKind::Unsupported,
              "Vulkan restarts only strips and fans, at the greatest index");
    }
    return true;
  }

  void read_stream_counts() {
    const u32 enabled = must(isa::describe_launch(last_vertex_stage())).graphics.streams.enabled;
    for (u32 stream = 0; stream < isa::kStreamCount && rings_; ++stream) {
      if (test_bit(enabled, stream))
        report_.streams[stream] = read_rings<StreamCounts>(stream * sizeof(StreamCounts));
    }
  }

  void draw(u32 index) {
    const Pass& pass = report_.program.passes[index];
    DrawSteps steps{.earlier = dispatches_,
                    .check = [this] { check_faults(); },
                    .drawn = [this] { read_stream_counts(); },
                    .timed_runs = options_.timed_runs};
    if (pass.kind != PassKind::GuestDraw) steps.command = command_of(index);
    steps.is_indirect = job_.indirect && !report_.program.needs_arguments;
    const u64 workgroups =
        steps.command && pass.kind == PassKind::MeshDraw ? steps.command->product() : 1;
    submit_draw(device_, job_, memory_, modules_of(pass), bind(pass, workgroups), steps, report_);
  }

  vulkan::Device& device_;
  Job& job_;
  const RunOptions& options_;
  DeviceMemory memory_;
  std::vector<Part> parts_;
  RunReport report_;
  std::optional<vulkan::Buffer> rings_;
  // One for each pass so far. They are pointed to, so they must not move.
  std::deque<StageResources> resources_;
  std::deque<vulkan::BoundResources> bound_;
  std::deque<vulkan::ComputePipeline> pipelines_;
  std::vector<vulkan::Recording> dispatches_;
};

/// Indices of 8 bits as 16, which every device has.
ByteVector widened(Bytes indices, bool restarts) {
  ByteVector wide;
  for (const std::byte index : indices)
    wide.insert(wide.end(), {index, restarts && index == std::byte{0xff} ? index : std::byte{}});
  return wide;
}

/// The shader's user data, once the command processor has written an indirect draw's part.
std::vector<u32> with_arguments(const GuestShader& shader, const Draw& command) {
  std::vector<u32> words = shader.user_data;
  words.resize(isa::kMaxUserSgprs);
  const Result<isa::Launch> launch = isa::describe_launch(shader.shader());
  if (!launch) return words;
  if (const auto word = launch->first_vertex_word) words[*word] = command.first_vertex;
  if (const auto word = launch->start_instance_word) words[*word] = command.start_instance;
  return words;
}

}  // namespace

void submit_draw(vulkan::Device& device, Job& job, DeviceMemory& memory,
                 const vulkan::DrawModules& modules, const vulkan::BoundResources& resources,
                 const DrawSteps& steps, RunReport& report) {
  const DrawJob& state = *job.draw;
  const vulkan::Attachments attachments(device, state, job.memory);
  std::optional<vulkan::Buffer> indices;
  if (!steps.command && state.index_bits != 0 && (state.count != 0 || steps.is_indirect)) {
    const u64 first = steps.is_indirect ? job.indirect->index_address : state.index_address;
    const u64 end = state.index_address + u64{state.count} * state.index_bits / 8;
    const ByteVector bytes = job.read(first, end - first);
    indices.emplace(device, state.index_bits == 8 ? widened(bytes, modules.restarts) : bytes);
  }
  std::optional<vulkan::Buffer> arguments;
  if (steps.is_indirect) {
    const auto [address, size] = arguments_of(CommandKind::Draw, *job.indirect);
    arguments.emplace(device, job.read(address, size));
  }

  const auto start = std::chrono::steady_clock::now();
  const vulkan::DrawPipeline pipeline(device, state, modules, resources);
  report.pipeline_seconds += seconds_since(start);

  const vulkan::Recording draw =
      steps.command ? pipeline.run(attachments, *steps.command)
                    : pipeline.draw(attachments, indices ? VkBuffer{*indices} : VK_NULL_HANDLE,
                                    arguments ? VkBuffer{*arguments} : VK_NULL_HANDLE);
  device.submit(draw);
  if (steps.check) steps.check();
  memory.download(job.memory);
  attachments.download(job.memory);
  if (steps.drawn) steps.drawn();
  report.run_seconds = device.fastest_of(steps.timed_runs, [&](VkCommandBuffer commands) {
    for (const vulkan::Recording& pass : steps.earlier) {
      pass(commands);
      vulkan::full_barrier(commands);
    }
    draw(commands);
  });
}

RunReport draw_on_vulkan(vulkan::Device& device, Job& job, const RunOptions& options) {
  return PassRunner(device, job, options).run();
}

Result<void> draw_on_interpreter(Job& job, u64 step_limit, const interp::Freedom* freedom) {
  std::vector<Shader> shaders;
  std::vector<std::vector<u32>> user_data;
  for (const GuestShader& each : job.shaders) {
    shaders.push_back(each.shader());
    user_data.push_back(job.indirect ? with_arguments(each, *job.indirect) : each.user_data);
  }
  std::vector<interp::BoundShader> parts;
  for (size_t i = 0; i < shaders.size(); ++i)
    parts.push_back({shaders[i], user_data[i], job.shaders[i].code_address});
  return interp::run_draw({parts, *job.draw, step_limit, freedom}, job.memory);
}

}  // namespace relane::runner
