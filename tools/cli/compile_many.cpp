#include "cli/compile_many.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>

#include "cli/many_files.hpp"
#include "cli/reflection.hpp"
#include "runner/failure.hpp"

namespace relane::cli {
namespace {

namespace fs = std::filesystem;

/// A kernel's name comes from the file, so it may be anything: "../x", or a thousand bytes long.
std::string file_safe_name(const std::string& name, size_t index) {
  constexpr size_t kLongest = 120;
  std::string safe = name.substr(0, kLongest);
  std::ranges::replace_if(
      safe, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return safe == name ? safe : fmt::format("{}-{}", safe, index);
}

class ManyCompiles {
 public:
  ManyCompiles(Session& session, const CompileCommand& command)
      : session_(session), command_(command) {}

  Status run() {
    const auto sources = list_sources(command_);
    const u32 threads = thread_count(command_);
    // With few files, the spare threads go to the kernels within each.
    kernel_threads_ = std::max(1U, threads / static_cast<u32>(sources.size()));
    file_count_ = sources.size();
    for (const auto& source : sources) protect(source.second);
    outputs_.protect(command_.host.files);
    share_out(sources.size(), threads,
              [&](size_t index) { compile_file(sources[index].second, sources[index].first); });

    if (!command_.reflect.empty()) write(command_.reflect, bytes_of(json_text(reflections_)));
    session_.note(fmt::format("{} compiled, {} failed", reflections_.size(), failures_));
    return failures_ == 0 ? Status::Done : Status::Refused;
  }

 private:
  /// A job's own files must be known before any thread writes over one.
  void protect(const fs::path& source) {
    outputs_.protect({&source, 1});
    if (source.extension() != ".json" || !fs::is_regular_file(source)) return;
    try {
      outputs_.protect(Input(source, command_.input).files());
    } catch (const std::exception&) {
      return;  // It is reported when its turn comes.
    }
  }

  void write(const fs::path& path, Bytes bytes) {
    const std::scoped_lock lock(mutex_);
    outputs_.add(path, bytes);
    outputs_.commit();
  }

  void compile_file(const fs::path& file, const fs::path& name) {
    carry_on("", [&] {
      const Input input(file, command_.input);
      if (input.job_file()) {
        const std::scoped_lock lock(mutex_);
        outputs_.protect(input.files());
      }
      const std::vector<container::StoredShader> programs = input.programs();
      if (input.is_whole_draw()) {
        carry_on(file.string() + ": ",
                 [&] { compile_program(input, programs, fs::path(name) += ".spv"); });
        return;
      }
      share_out(programs.size(), kernel_threads_, [&](size_t index) {
        const container::StoredShader& program = programs[index];
        fs::path output = name;
        if (programs.size() > 1) output += "." + file_safe_name(program.name, index);
        carry_on(fmt::format("{}: {}: ", file.string(), program.name),
                 [&] { compile_program(input, input.group_of(program), output += ".spv"); });
      });
    });
    const std::scoped_lock lock(mutex_);
    session_.show_progress(fmt::format("{} of {} files", ++files_done_, file_count_));
  }

  void compile_program(const Input& input, std::span<const container::StoredShader> parts,
                       const fs::path& name) {
    const runner::CompiledProgram program =
        input.compile(parts, command_.host.target(), command_.compiler.options);
    const fs::path output = command_.output / name;
    fs::create_directories(output.parent_path());
    for (const auto& [path, bytes] : module_files(program, output)) write(path, bytes);
    const std::scoped_lock lock(mutex_);
    reflections_[name.generic_string()] = reflect_modules(parts, program);
  }

  template <typename Work>
  void carry_on(std::string_view subject, const Work& work) {
    try {
      work();
    } catch (const std::exception& error) {
      const std::scoped_lock lock(mutex_);
      ++failures_;
      session_.report_error(fmt::format("{}{}", subject, error.what()));
    }
  }

  Session& session_;
  const CompileCommand& command_;
  u32 kernel_threads_ = 1;
  size_t file_count_ = 0;

  std::mutex mutex_;
  runner::OutputFiles outputs_;
  size_t files_done_ = 0;
  size_t failures_ = 0;
  std::map<std::string, nlohmann::ordered_json> reflections_;
};

}  // namespace

Status compile_many(Session& session, const CompileCommand& command) {
  if (command.repeat != 1 || !command.compiler.dump_ir.empty()) {
    throw UsageError("--repeat and --dump-ir take one kernel at a time");
  }
  return ManyCompiles(session, command).run();
}

}  // namespace relane::cli
