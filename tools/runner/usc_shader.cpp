#include "runner/usc_shader.hpp"

#include <algorithm>

#include "runner/failure.hpp"
#include "runner/source_job.hpp"
#include "usc/shapes.hpp"

namespace relane::runner {
namespace {

using usc::Content;
using usc::Placement;

u32 registers_in(const usc::Program& program, usc::RegisterFile file) {
  u32 count = 0;
  for (const Placement& placement : program.layout)
    count += placement.file == file ? placement.count : 0;
  return count;
}

void run_workgroup(UscShader& shader, const std::array<u32, 3>& id,
                   const std::array<u32, 3>& groups) {
  const auto [x, y, z] = shader.program().workgroup_size;
  for (u32 first = 0; first < x * y * z; first += usc::kTaskLanes) {
    simulator::Task task = shader.new_task(std::min(x * y * z - first, usc::kTaskLanes));
    for (const Placement& placement : shader.program().layout) {
      if (placement.file == usc::RegisterFile::Coefficient) {
        std::ranges::copy(placement.content == Content::WorkgroupId ? id : groups,
                          &task.coefficients[placement.first]);
      } else if (placement.content == Content::LocalInvocationIndex) {
        for (u32 i = 0; i < task.lanes.size(); ++i)
          task.lanes[i].vertex_inputs[placement.first] = first + i;
      }
    }
    shader.run(task);
  }
}

std::vector<usc::Program> dispatch_on_usc_simulator(Job& job, const UscRunOptions& options) {
  UscShader shader(job, 0, options);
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
    host.features.add(Feature::FragmentStores);
  }
  Resolution resolution(analysis, host);
  if (memory != nullptr) resolve({guest.user_data, guest.code_address}, *memory, resolution);
  const VariantKey key = memory != nullptr ? resolution.key() : analysis.default_key();
  // This refuses code that needs whole waves, even if it is to go through SPIR-V.
  if (!options.through_spirv || analysis.lowering() != Lowering::PerLane) {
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

UscShader::UscShader(Job& job, size_t index, const UscRunOptions& options)
    : job_(&job), budget_(options.step_limit) {
  if (job.source) {
    load_source(index, options.compile);
  } else {
    load_guest(index, options);
  }
  if (program_.stage != job.shaders[index].program.stage) refuse("a module is of the wrong stage");
  // From here on only the bytes and the layout count.
  decoded_ = must(usc::decode(program_.code));
  for (const usc::Group& group : decoded_.groups) must(usc::validate(group));
}

void UscShader::load_source(size_t index, const usc::Options& options) {
  const SourceJob& source = *job_->source;
  program_ = must(usc::compile(source.modules[index], options));
  load_shareds(source.push_constants, [&](const Placement& wanted) {
    u32 element = 0;
    for (const SourceJob::Resource& resource : source.resources) {
      if (resource.binding.set != wanted.set || resource.binding.binding != wanted.binding)
        continue;
      if (element++ == wanted.element) return resource.range;
    }
    refuse("the job has no buffer for set {}, binding {}", wanted.set, wanted.binding);
  });
}

void UscShader::load_guest(size_t index, const UscRunOptions& options) {
  auto compiled = compile_guest_to_usc(job_->shaders[index], &job_->memory, options);
  program_ = std::move(compiled.first);
  const Resolution& resolution = compiled.second;
  load_shareds(resolution.constants(), [&](const Placement& wanted) {
    const Binding& binding =
        *std::ranges::find(program_.bindings, wanted.binding, &Binding::binding);
    if (binding.kind == BindingKind::StorageBuffer || binding.kind == BindingKind::UniformBuffer) {
      return resolution.buffers()[binding.index];
    }
    if (binding.kind == BindingKind::Faults) {
      constexpr u64 kFaultsAddress = 0xffe0'0000'0000;
      faults_ = {kFaultsAddress + (u64{index} << 32), binding.bytes};
      job_->map(faults_.address, ByteVector(faults_.size));
      return faults_;
    }
    if (binding.kind != BindingKind::Constants) refuse("the simulator binds only buffers");
    constexpr u64 kConstantsAddress = 0xfff0'0000'0000;
    const Bytes constants = std::as_bytes(resolution.constants());
    const BufferRange range{kConstantsAddress + (u64{index} << 32), constants.size()};
    job_->map(range.address, {constants.begin(), constants.end()});
    return range;
  });
}

void UscShader::load_shareds(std::span<const u32> push_constants,
                             const std::function<BufferRange(const Placement&)>& find_buffer) {
  shareds_.resize(registers_in(program_, usc::RegisterFile::Shared));
  for (const Placement& placement : program_.layout) {
    if (placement.content == Content::PushConstants) {
      std::copy_n(push_constants.begin(), std::min<size_t>(placement.count, push_constants.size()),
                  shareds_.begin() + placement.first);
    } else if (placement.content == Content::Buffer) {
      const auto [address, size] = find_buffer(placement);
      const u64 mapped = std::min<u64>(size, job_->memory.from(address).size());
      std::ranges::copy(std::array{low_half(address), high_half(address), low_half(mapped)},
                        &shareds_[placement.first]);
    }
  }
}

simulator::Task UscShader::new_task(size_t lanes) const {
  simulator::Task task{.shareds = shareds_, .budget = budget_};
  task.lanes.resize(lanes);
  task.coefficients.resize(registers_in(program_, usc::RegisterFile::Coefficient));
  return task;
}

void UscShader::run(simulator::Task& task) {
  must(simulator::run(decoded_, task, job_->memory));
  budget_ = task.budget;
  if (faults_.size != 0) {
    const std::vector<Fault> faults = read_faults(job_->read(faults_.address, faults_.size));
    if (!faults.empty()) give_up(ErrorKind::Unsupported, "{}", describe(faults.front()));
  }
  const auto strays = [&](const simulator::Lane& lane) {
    return std::any_of(lane.temporaries.begin() + program_.temporaries, lane.temporaries.end(),
                       [](simulator::RegisterState held) { return held.ready(); });
  };
  if (strays(task.lanes[0]))
    give_up(ErrorKind::Internal, "the program understates its temporaries");
}

Result<std::vector<usc::Program>> run_on_usc_simulator(Job& job, const UscRunOptions& options) {
  return catching([&] {
    return job.draw ? draw_on_usc_simulator(job, options) : dispatch_on_usc_simulator(job, options);
  });
}

}  // namespace relane::runner
