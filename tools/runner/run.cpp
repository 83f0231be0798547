#include "runner/run.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "interp/dispatch.hpp"
#include "isa/descriptors/image.hpp"
#include "relane/images.hpp"
#include "relane/indirect.hpp"
#include "runner/draw.hpp"
#include "runner/failure.hpp"
#include "runner/source_job.hpp"
#include "runner/stage_resources.hpp"
#include "runner/vulkan/compute_pipeline.hpp"

namespace relane::runner {
namespace {

Result<void> check_runnable(const Job& job) {
  if (job.draw || job.shaders[0].program.stage == Stage::Compute) return {};
  return fail(ErrorKind::InvalidInput,
              "one stage can be compiled, but only a whole draw can be run");
}

/// In a dispatch, SwiftShader filters a cube's edges with stale texels. In a draw it is right.
void check_cube_filtering(const vulkan::Device& device, const CompiledShader& shader) {
  if (device.offers().properties12.driverID != VK_DRIVER_ID_GOOGLE_SWIFTSHADER) return;
  for (const Binding& binding : shader.module.bindings) {
    for (u32 i = 0; i < binding.count && binding.kind == BindingKind::SampledImage; ++i) {
      if (!vulkan::is_cube(describe_image(shader.resolution, binding, i))) continue;
      give_up(ErrorKind::MissingFeature, "SwiftShader can't filter a cube map in a compute shader");
    }
  }
}

RunReport dispatch_on_vulkan(vulkan::Device& device, Job& job, const RunOptions& options) {
  DeviceMemory memory(device, job, options.addressing);
  RunReport report{compile_parts(parts_of(job), &job.memory, memory.target(),
                                 memory.with_bindable_ranges(options.compile))};
  const CompiledShader& shader = report.shaders.front();
  check_cube_filtering(device, shader);

  StageResources resources(device, memory);
  vulkan::Command command{job.groups};
  std::optional<vulkan::Buffer> arguments;
  if (job.indirect && !report.program.needs_arguments) {
    const auto [address, size] = arguments_of(CommandKind::Dispatch, *job.indirect);
    command.indirect = arguments.emplace(device, job.read(address, size));
  } else {
    command.size = pass_size(report.program, 0, report.command);
  }
  resources.add(shader, command.product());
  const vulkan::BoundResources bound = resources.bind();

  const auto start = std::chrono::steady_clock::now();
  const vulkan::ComputePipeline pipeline(device, shader.module.spirv, bound,
                                         shader.module.subgroup_size);
  report.pipeline_seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

  const vulkan::Recording dispatch = pipeline.run(command);
  device.submit(dispatch);
  report.notes = resources.check_faults();
  memory.download(job.memory);
  report.run_seconds = device.fastest_of(options.timed_runs, dispatch);
  return report;
}

/// As an emulator would, with its texture cache. Gives whether the heap has grown.
bool add_to_heap(DescriptorHeap& heap, std::span<const MissingDescriptor> missing, const Job& job) {
  bool has_grown = false;
  for (const auto& [kind, words] : missing) {
    if (kind == MissingDescriptor::Kind::Sampler) {
      has_grown |= must(heap.add_sampler({words[0], words[1], words[2], words[3]}));
      continue;
    }
    std::array<std::byte, 4> first_texel{};
    const u64 address = isa::image_base(words, job.shaders[0].program.arch);
    if (job.memory.read(address, first_texel) != ReadStatus::Unmapped)
      has_grown |= must(heap.add_image(words));
  }
  return has_grown;
}

/// Misses would take many runs to name the textures of a large table, so they are added at once.
void add_tables_to_heap(DescriptorHeap& heap, const Job& job) {
  const CompileTarget lists_all = target_of({.max_table_entries = 1U << 20}, {});
  const auto listed = catching([&] {
    return compile_parts(parts_of(job), &job.memory, lists_all,
                         {.allowed_approximations = {kAllApproximations}});
  });
  for (const CompiledShader& shader :
       listed ? std::span(listed->shaders) : std::span<const CompiledShader>()) {
    for (const Binding& binding : shader.module.bindings) {
      const bool is_image =
          binding.kind == BindingKind::SampledImage || binding.kind == BindingKind::StorageImage;
      for (u32 i = 0; i < binding.count && binding.count > 1 && is_image; ++i)
        must(heap.add_image(describe_image(shader.resolution, binding, i).words));
    }
  }
}

/// A run that faults leaves the job's memory as it was, so it can start again.
RunReport run_until_room_suffices(vulkan::Device& device, Job& job, RunOptions options) {
  constexpr u32 kMostRuns = 256;
  options.compile.heap = DescriptorHeap();
  bool has_added_tables = false;
  for (u32 runs = 1;; ++runs) {
    try {
      return job.draw ? draw_on_vulkan(device, job, options)
                      : dispatch_on_vulkan(device, job, options);
    } catch (const DescriptorsMissing& fault) {
      const bool had_tables = !std::exchange(options.compile.prefers_heap, true);
      if (!add_to_heap(options.compile.heap, fault.missing, job) && !had_tables) throw;
      if (fault.missing.size() > kMissingDescriptorRecords / 2 &&
          !std::exchange(has_added_tables, true))
        add_tables_to_heap(options.compile.heap, job);
      if (runs == kMostRuns) {
        give_up(ErrorKind::LimitExceeded, "the heap still lacks descriptors after {} runs", runs);
      }
    } catch (const RingsTooSmall& fault) {
      // The rings at least double on every later try, so their limit ends this.
      options.ring_bytes = std::max(fault.bytes, 2 * options.ring_bytes + 4);
    } catch (const vulkan::TooManyDescriptors&) {
      // A heap holds only those that are picked.
      if (std::exchange(options.compile.prefers_heap, true)) throw;
    }
  }
}

}  // namespace

Result<RunReport> run_on_vulkan(vulkan::Device& device, Job& job, const RunOptions& options) {
  if (const auto runnable = check_runnable(job); !runnable) return pass_on(runnable);
  // Making them is timed too.
  if (options.timed_runs != 0) device.pipelines().forget();
  return catching([&] {
    if (job.source) return run_source_on_vulkan(device, job, options.timed_runs);
    return run_until_room_suffices(device, job, options);
  });
}

Result<void> run_on_interpreter(Job& job, u64 step_limit, const interp::Freedom* freedom,
                                const interp::Observer& observer) {
  if (const auto runnable = check_runnable(job); !runnable) return runnable;
  if (job.draw) return draw_on_interpreter(job, step_limit, freedom);
  const GuestShader& shader = job.shaders[0];
  const interp::Dispatch dispatch{.user_data = shader.user_data,
                                  .code_address = shader.code_address,
                                  .groups = job.groups,
                                  .threads = shader.threads.value_or(job.groups),
                                  .step_limit = step_limit,
                                  .observer = observer,
                                  .freedom = freedom};
  return interp::run_dispatch(shader.shader(), dispatch, job.memory);
}

}  // namespace relane::runner
