// Each subcommand and its flags. They throw a runner::Failure or a UsageError.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/input.hpp"
#include "cli/session.hpp"
#include "relane/usc.hpp"
#include "runner/run.hpp"

namespace relane::cli {

/// Flags of every command that compiles.
struct CompilerFlags {
  runner::CompileOptions options;
  /// The passes after which to print the IR, or "all".
  std::vector<std::string> dump_ir;
};

/// The host and layout to compile for, where there is no device to ask.
struct HostFlags {
  Hosts hosts;
  Layout layout;
  /// The profile, if one was read.
  std::vector<std::filesystem::path> files;

  runner::CompileTarget target() const;
};

struct InspectCommand {
  std::filesystem::path file;
  InputFlags input;
  bool usc = false;
};

enum class Target { Spirv, Usc };

struct CompileCommand {
  std::vector<std::filesystem::path> files;
  std::filesystem::path output;
  InputFlags input;
  CompilerFlags compiler;
  HostFlags host;
  Target target = Target::Spirv;
  usc::Options usc;
  std::filesystem::path listing;
  std::filesystem::path reflect;
  bool all_kernels = false;
  u32 repeat = 1;
  /// 0 is one for each core.
  u32 threads = 0;
};

struct ExplainCommand {
  std::filesystem::path file;
  std::filesystem::path output;
  InputFlags input;
  runner::CompileOptions compiler;
  HostFlags host;
};

enum class Executor { Vulkan, Interpreter, UscSimulator };

struct RunCommand {
  std::filesystem::path file;
  InputFlags input;
  LaunchFlags launch;
  CompilerFlags compiler;
  DeviceFlags device;
  Executor on = Executor::Vulkan;
  usc::Options usc;
  bool through_spirv = false;
  Addressing addressing = Addressing::PageTable;
  u32 timed_runs = 0;
  u64 step_limit = runner::kDefaultStepLimit;
  std::filesystem::path reflect;
  std::filesystem::path save_spirv;
};

struct HostCommand {
  DeviceFlags device;
  std::filesystem::path output;
};

struct OpcodesCommand {
  Arch arch = Arch::Gfx700;
};

Status disasm(Session& session, const InspectCommand& command);
Status info(Session& session, const InspectCommand& command);
Status compile(Session& session, const CompileCommand& command);
Status explain(Session& session, const ExplainCommand& command);
Status run(Session& session, const RunCommand& command);
Status check(Session& session, const RunCommand& command);
Status describe_host(Session& session, const HostCommand& command);
Status opcodes(Session& session, const OpcodesCommand& command);
/// Answers each line of standard input, a JSON list of arguments, with a line of JSON.
Status batch(Session& session);

/// Parses and runs one command line, without the program's name, and reports any error.
Status execute(Session& session, std::vector<std::string> arguments);

}  // namespace relane::cli
