#include "runner/usc_shader.hpp"

#include <algorithm>

#include "runner/draw_job.hpp"
#include "runner/failure.hpp"
#include "runner/source_job.hpp"
#include "runner/usc_descriptors.hpp"
#include "usc/shapes.hpp"

namespace relane::runner {
namespace {

using usc::Content;
using usc::Placement;

/// From here on only the bytes and the layout count.
usc::DecodedProgram decode_valid(std::span<const std::byte> code) {
  usc::DecodedProgram decoded = must(usc::decode(code));
  for (const usc::Group& group : decoded.groups) must(usc::validate(group));
  return decoded;
}

void run_workgroup(UscShader& shader, const std::array<u32, 3>& id,
                   const std::array<u32, 3>& groups) {
  // Shared memory starts as anything, and zeroes would hide a shader that counts on them.
  constexpr u32 kLeftOver = 0xdeadbeef;
  const auto [x, y, z] = shader.program().workgroup_size;
  std::vector<simulator::Task> tasks;
  for (u32 first = 0; first < x * y * z; first += usc::kTaskLanes) {
    tasks.push_back(
        shader.new_task(std::min(x * y * z - first, usc::kTaskLanes), first / usc::kTaskLanes));
  }
  for (const Placement& wanted : shader.program().layout) {
    const auto coefficients = [&] { return tasks[0].coefficients.begin() + wanted.first; };
    if (wanted.content == Content::WorkgroupId) std::ranges::copy(id, coefficients());
    if (wanted.content == Content::WorkgroupCount) std::ranges::copy(groups, coefficients());
    if (wanted.content == Content::SharedMemory)
      std::fill_n(coefficients(), wanted.count, kLeftOver);
    if (wanted.content == Content::BarrierCounters) std::fill_n(coefficients(), wanted.count, 0U);
    for (u32 i = 0; wanted.content == Content::LocalInvocationIndex && i < x * y * z; ++i) {
      tasks[i / usc::kTaskLanes].lanes[i % usc::kTaskLanes].vertex_inputs[wanted.first] = i;
    }
  }
  shader.run(tasks);
}

std::vector<usc::Program> dispatch_on_usc_simulator(Job& job, const UscRunOptions& options,
                                                    UscMemory& memory) {
  UscShader shader(job, 0, options, memory);
  const auto [width, height, depth] = job.groups;
  for (u32 z = 0; z < depth && width != 0 && height != 0; ++z) {
    for (u32 y = 0; y < height; ++y) {
      for (u32 x = 0; x < width; ++x) run_workgroup(shader, {x, y, z}, job.groups);
    }
  }
  return {shader.program()};
}

}  // namespace

std::pair<usc::Program, Resolution> compile_guest_to_usc(const GuestShader& guest,
                                                         const GuestMemory* memory,
                                                         const UscRunOptions& options) {
  Shader shader = guest.shader();
  if (options.float_policy != FloatPolicy::Default) shader.float_policy = options.float_policy;
  const Analysis analysis =
      must(analyse(shader, {.memory = memory, .ir_listener = options.compile.ir_listener}));
  Host host = usc::host();
  if (options.through_spirv) {
    // In SPIR-V, half conversions would take a 16-bit type, and narrow stores a compare-and-swap.
    host.features.remove(Feature::Float16);
    host.features.add(Feature::Storage8);
  }
  Resolution resolution(analysis, host);
  if (memory != nullptr) resolve({guest.user_data, guest.code_address}, *memory, resolution);
  const VariantKey key = memory != nullptr ? resolution.key() : analysis.default_key();
  if (!options.through_spirv) {
    return {must(usc::compile(analysis, key, options.compile)), std::move(resolution)};
  }
  const Module module =
      must(emit(analysis, key,
                {.host = host,
                 .layout = {.addressing = Addressing::Direct},
                 .allowed_approximations = options.compile.allowed_approximations}));
  usc::Program program = must(usc::compile(module.spirv, options.compile));
  program.bindings = module.bindings;
  program.approximations = module.approximations;
  return {std::move(program), std::move(resolution)};
}

UscShader::UscShader(Job& job, size_t index, const UscRunOptions& options, UscMemory& memory)
    : job_(&job), memory_(&memory), budget_(options.step_limit) {
  if (job.source) {
    program_ = must(usc::compile(job.source->modules[index], options.compile));
    load_shareds(job.source->push_constants,
                 [&](const Placement& wanted) { return describe_for_source(wanted, job, memory); });
  } else {
    load_guest(index, options);
  }
  if (program_.stage != job.shaders[index].program.stage) refuse("a module is of the wrong stage");
  decoded_ = decode_valid(program_.code);
  if (program_.preamble.code.empty()) return;
  simulator::Task once = new_task(1);
  run(decode_valid(program_.preamble.code), program_.preamble.temporaries, {&once, 1});
  shareds_ = std::move(once.shareds);
}

void UscShader::load_guest(size_t index, const UscRunOptions& options) {
  const GuestShader& guest = job_->shaders[index];
  auto compiled = compile_guest_to_usc(guest, &job_->memory, options);
  program_ = std::move(compiled.first);
  UscGuestBindings bindings(*job_, *memory_, compiled.second, guest.shader().arch);
  load_shareds(compiled.second.constants(), [&](const Placement& wanted) {
    return bindings.describe(
        wanted, *std::ranges::find(program_.bindings, wanted.binding, &Binding::binding));
  });
  faults_ = bindings.faults();
}

/// What the shader wants that no descriptor gives.
std::vector<u32> UscShader::draw_state(const Placement& wanted) {
  switch (wanted.content) {
    case Content::PointSampler: {
      constexpr u32 kBorder = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER;
      return describe_usc_sampler(
          {.vk_address_mode = {kBorder, kBorder, kBorder}, .max_lod = VK_LOD_CLAMP_NONE});
    }
    case Content::Scratch:
    case Content::Spill: {
      const u32 each =
          wanted.content == Content::Spill ? program_.spill_bytes : program_.scratch_bytes;
      const u64 address = memory_->allocate(u64{each} * usc::kMaxInvocations).address;
      return {low_half(address), high_half(address), each};
    }
    case Content::SampleLocations:
      return {usc_sample_locations(job_->draw ? job_->draw->samples : 1)};
    // A job has one view, and its rasteriser knows which face is Vulkan's front.
    case Content::FrontFaceOp:
    case Content::ViewIndex: return {0};
    default: return {};
  }
}

void UscShader::load_shareds(std::span<const u32> push_constants, const Describer& describe) {
  shareds_.resize(program_.registers_in(usc::RegisterFile::Shared));
  for (const Placement& wanted : program_.layout) {
    if (wanted.file != usc::RegisterFile::Shared) continue;
    const bool is_descriptor =
        wanted.content == Content::Buffer ||
        (wanted.content >= Content::Image && wanted.content <= Content::CombinedImageSampler);
    std::vector<u32> words = is_descriptor ? describe(wanted) : draw_state(wanted);
    if (wanted.content == Content::PushConstants) {
      words.assign(push_constants.begin(), push_constants.end());
    }
    if (wanted.unsized) {
      shareds_[wanted.first] = static_cast<u32>(shareds_.size());
      shareds_.insert(shareds_.end(), words.begin(), words.end());
    } else {
      std::copy_n(words.begin(), std::min<size_t>(wanted.count, words.size()),
                  shareds_.begin() + wanted.first);
    }
  }
  if (shareds_.size() > usc::kSharedCount) {
    give_up(ErrorKind::LimitExceeded, "the job's descriptors need more than {} shared registers",
            usc::kSharedCount);
  }
}

simulator::Task UscShader::new_task(size_t lanes, u32 number) const {
  simulator::Task task{.shareds = shareds_, .budget = budget_};
  task.lanes.resize(lanes);
  for (u32 i = 0; i < lanes; ++i) {
    task.lanes[i].specials[usc::kInstanceNumber.index] = i;
    task.lanes[i].specials[usc::kLocalInstance.index] = number * usc::kTaskLanes + i;
  }
  task.coefficients.resize(program_.registers_in(usc::RegisterFile::Coefficient));
  return task;
}

void UscShader::run(std::span<simulator::Task> tasks) {
  run(decoded_, program_.temporaries, tasks);
}

void UscShader::run(const usc::DecodedProgram& code, u32 temporaries,
                    std::span<simulator::Task> tasks) {
  must(simulator::run(code, tasks, job_->memory));
  budget_ = tasks[0].budget;
  if (faults_.size != 0) {
    for (const Fault& fault : read_faults(job_->read(faults_.address, faults_.size))) {
      // As on Vulkan, such a write is made, and only noted.
      if (fault.kind == FaultKind::WritePastBuffer) continue;
      give_up(ErrorKind::Unsupported, "{}", describe(fault));
    }
  }
  const auto& held = tasks[0].lanes[0].temporaries;
  if (std::any_of(held.begin() + temporaries, held.end(),
                  [](simulator::RegisterState each) { return each.ready(); })) {
    give_up(ErrorKind::Internal, "the program understates its temporaries");
  }
}

Result<std::vector<usc::Program>> run_on_usc_simulator(Job& job, const UscRunOptions& options) {
  return catching([&] {
    UscMemory memory(job);
    std::vector<usc::Program> programs = job.draw ? draw_on_usc_simulator(job, options, memory)
                                                  : dispatch_on_usc_simulator(job, options, memory);
    memory.save_images();
    return programs;
  });
}

}  // namespace relane::runner
