#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "container/container.hpp"
#include "runner/compile.hpp"
#include "runner/job.hpp"
#include "runner/job_folder.hpp"

namespace relane::cli {

/// What the user says about a file.
struct InputFlags {
  container::Options options;
  std::string kernel;
  /// The workgroup's size.
  std::vector<u32> local;
  runner::JobPaths paths = runner::JobPaths::Confined;
};

struct LaunchFlags {
  std::vector<u32> global;
  std::vector<u64> global_offset;
  std::vector<std::string> arguments;
};

/// A file of any kind that relane reads: a job, or a container of programs.
class Input {
 public:
  Input(const std::filesystem::path& path, Bytes contents, const InputFlags& flags);
  Input(const std::filesystem::path& path, const InputFlags& flags);

  /// The file itself, and those that a job names.
  const std::vector<std::filesystem::path>& files() const { return job_ ? job_->inputs : files_; }
  /// A job has one for each of its shaders. Given --kernel, there is one, with only that code.
  std::vector<container::Container> chosen_containers() const;
  /// The one that --kernel names, or else every one.
  std::vector<container::StoredShader> programs() const;
  /// The one that --kernel names, or else the only one.
  container::StoredShader program() const;

  /// Whether it is a draw job, of which --kernel picks no shader.
  bool is_whole_draw() const { return job_ && job_->draw && flags_.kernel.empty(); }
  /// The shaders that are compiled along with this one: in a draw, all before the rasteriser.
  std::vector<container::StoredShader> group_of(const container::StoredShader& program) const;
  /// Compiles neighbouring shaders together. A job's are specialised to the job's descriptors.
  runner::CompiledProgram compile(std::span<const container::StoredShader> parts,
                                  const runner::CompileTarget& target,
                                  const runner::CompileOptions& options) const;
  const std::optional<runner::Job>& job_file() const { return job_; }
  runner::Job job(const LaunchFlags& launch) &&;

 private:
  void read_job(const std::filesystem::path& path, Bytes contents);
  container::StoredShader sized(container::StoredShader program) const;

  InputFlags flags_;
  std::vector<std::filesystem::path> files_;
  std::vector<container::Container> containers_;
  std::optional<runner::Job> job_;
};

}  // namespace relane::cli
