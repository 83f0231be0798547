#include "cli/input.hpp"

#include <algorithm>
#include <utility>

#include "cli/session.hpp"
#include "container/hex_text.hpp"
#include "runner/failure.hpp"
#include "runner/job_file.hpp"
#include "runner/kernel_launch.hpp"

namespace relane::cli {
namespace {

using runner::must;

/// Bare code does not say how much LDS it uses, so it gets as much as any desktop host has.
constexpr u32 kBareCodeLdsBytes = Host().shared_memory_bytes;

template <typename Number>
std::array<Number, 3> three_axes(const std::vector<Number>& given, Number rest) {
  std::array<Number, 3> axes{rest, rest, rest};
  std::ranges::copy(given, axes.begin());
  return axes;
}

runner::KernelArgument parse_argument(const std::string& spec) {
  try {
    return runner::parse_kernel_argument(spec);
  } catch (const std::invalid_argument& error) {
    throw UsageError(fmt::format("--arg {}: {}", spec, error.what()));
  }
}

/// Errors from reading a file's contents do not know its name.
template <typename T>
T must_read(const std::filesystem::path& path, Result<T> result) {
  if (!result) result.error().message.insert(0, path.string() + ": ");
  return must(std::move(result));
}

container::Container container_of(const container::StoredShader& program) {
  container::Container whole = container::wrap_code(*program.code, program.arch, program.wave_size);
  whole.shaders = {program};
  whole.text = {{program.entry, static_cast<u32>(program.code->size()) - program.entry}};
  return whole;
}

}  // namespace

Input::Input(const std::filesystem::path& path, Bytes contents, const InputFlags& flags)
    : flags_(flags), files_{path} {
  auto loaded = container::load(contents, flags.options);
  if (!loaded && container::recognise(contents) == container::Format::Json) {
    read_job(path, contents);
  } else {
    containers_.push_back(must_read(path, std::move(loaded)));
  }
}

Input::Input(const std::filesystem::path& path, const InputFlags& flags)
    : Input(path, runner::read_file(path, runner::kMaxCodeFileBytes), flags) {}

void Input::read_job(const std::filesystem::path& path, Bytes contents) {
  const std::string text = container::read_text(contents).value_or("");
  job_ = must_read(path, runner::parse_job(text, path.parent_path(), flags_.paths));
  job_->inputs.push_back(path);
  for (const runner::GuestShader& shader : job_->shaders) {
    const container::StoredShader& program = shader.program;
    if (flags_.options.arch.value_or(program.arch) != program.arch ||
        flags_.options.wave_size.value_or(program.wave_size) != program.wave_size ||
        !flags_.local.empty()) {
      throw UsageError("a job file has its own architecture, wave size and workgroup size");
    }
    containers_.push_back(container_of(program));
  }
}

container::StoredShader Input::sized(container::StoredShader program) const {
  if (!flags_.local.empty()) program.workgroup_size = three_axes(flags_.local, 1U);
  const bool bare = !job_ && containers_[0].format <= container::Format::HexText;
  if (bare) program.lds_bytes = kBareCodeLdsBytes;
  return program;
}

std::vector<container::Container> Input::chosen_containers() const {
  if (flags_.kernel.empty()) return containers_;
  if (job_) return {container_of(program())};
  container::Container chosen = containers_[0];
  // Code that can't be run can still be listed.
  const std::optional<Error> obstacle = std::exchange(chosen.obstacle, {});
  chosen.shaders = {must(container::select_shader(chosen, flags_.kernel))};
  chosen.obstacle = obstacle;
  const u32 entry = chosen.shaders[0].entry;
  std::erase_if(chosen.text, [&](const container::CodeRange& range) {
    return entry - range.offset >= range.size;
  });
  for (container::CodeRange& range : chosen.text) {
    u32 end = range.offset + range.size;
    for (const container::Symbol& next : chosen.symbols) {
      if (next.offset > entry) end = std::min(end, next.offset);
    }
    range = {entry, end - entry};
  }
  return {chosen};
}

std::vector<container::StoredShader> Input::programs() const {
  std::vector<container::StoredShader> all;
  for (const container::Container& each : containers_) {
    for (const container::StoredShader& member : each.shaders) all.push_back(sized(member));
  }
  if (all.size() <= 1 || !flags_.kernel.empty()) return {program()};
  return all;
}

container::StoredShader Input::program() const {
  if (!job_) return sized(must(container::select_shader(containers_[0], flags_.kernel)));
  container::Container stages;
  for (const runner::GuestShader& shader : job_->shaders) stages.shaders.push_back(shader.program);
  return must(container::select_shader(stages, flags_.kernel));
}

std::vector<container::StoredShader> Input::group_of(const container::StoredShader& program) const {
  if (!job_ || !job_->draw || program.stage == Stage::Pixel) return {program};
  std::vector<container::StoredShader> group;
  for (const runner::GuestShader& shader : job_->shaders) group.push_back(shader.program);
  group.pop_back();
  return group;
}

runner::CompiledProgram Input::compile(std::span<const container::StoredShader> parts,
                                       const runner::CompileTarget& target,
                                       const runner::CompileOptions& options) const {
  if (!job_) {
    const runner::Part part{parts[0].shader()};
    return runner::compile_parts({&part, 1}, nullptr, target, options);
  }
  const std::vector<runner::Part> all = runner::parts_of(*job_);
  const auto first = std::ranges::find(all, parts[0].stage,
                                       [](const runner::Part& part) { return part.shader.stage; });
  return runner::compile_parts({first, parts.size()}, &job_->memory, target, options);
}

runner::Job Input::job(const LaunchFlags& launch) && {
  if (job_) {
    if (!launch.global.empty() || !launch.global_offset.empty() || !launch.arguments.empty()) {
      throw UsageError("--global and --arg are for kernels; a job file has its own launch");
    }
    return *std::move(job_);
  }
  runner::KernelLaunch call{.program = program()};
  if (!call.program.kernel) {
    runner::refuse("this code needs user data and memory to run; describe them in a job file");
  }
  if (launch.global.empty()) throw UsageError("running a kernel needs --global");
  call.dimensions = static_cast<u32>(launch.global.size());
  call.global_size = three_axes(launch.global, 1U);
  call.global_offset = three_axes(launch.global_offset, u64{0});
  if (!flags_.local.empty()) call.local_size = call.program.workgroup_size;
  for (const std::string& spec : launch.arguments) {
    const runner::KernelArgument& argument = call.arguments.emplace_back(parse_argument(spec));
    // `inout:a:a` explicitly asks for an update in place.
    if (!argument.file.empty() && argument.file != argument.save) files_.push_back(argument.file);
  }
  runner::Job job = must(runner::make_job(std::move(call)));
  job.inputs = std::move(files_);
  return job;
}

}  // namespace relane::cli
