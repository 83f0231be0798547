// The flags of every subcommand. CLI11 is slow to compile, so no other file includes it.
#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <charconv>
#include <functional>

#include "cli/commands.hpp"
#include "cli/host_profile.hpp"
#include "cli/usc.hpp"
#include "embedding/names.hpp"
#include "runner/failure.hpp"
#include "runner/json_value.hpp"

namespace relane::cli {
namespace {

using Names = std::vector<std::string_view>;

/// Adds typed flags to one subcommand. All are text to CLI11, which keeps messages alike.
class Flags {
 public:
  explicit Flags(CLI::App* command) : command_(command) {}

  /// Help lists the flags that follow under this heading.
  void heading(const std::string& text) { command_->option_defaults()->group(text); }

  CLI::Option* value(const std::string& name, const std::string& type, const std::string& help,
                     const std::function<void(const std::string&)>& set) {
    const auto set_each = [name, set](const CLI::results_t& values) {
      try {
        std::ranges::for_each(values, set);
      } catch (const std::invalid_argument& error) {
        throw UsageError(fmt::format("{}: {}", name, error.what()));
      }
      return true;
    };
    return command_->add_option(name, set_each, help)->option_text(type);
  }

  template <typename Text>
  CLI::Option* text(const std::string& name, const std::string& type, const std::string& help,
                    Text& field) {
    return value(name, type, help, [&field](const std::string& given) { field = given; });
  }

  CLI::Option* list(const std::string& name, const std::string& type, const std::string& help,
                    std::vector<std::string>& field) {
    return value(name, type + " ...", help, [&field](const auto& given) { field.push_back(given); })
        ->take_all();
  }

  template <typename Number>
  CLI::Option* number(const std::string& name, const std::string& help, Number& field) {
    return value(name, "N", help, [&field](const auto& given) { field = parse<Number>(given, 1); });
  }

  template <typename Number>
  CLI::Option* axes(const std::string& name, const std::string& help, std::vector<Number>& field,
                    Number least) {
    return value(name, "X[,Y[,Z]]", help, [&field, least](const std::string& given) {
      for (const std::string& axis : CLI::detail::split(given, ',')) {
        field.push_back(parse<Number>(axis, least));
      }
      if (field.size() > 3) throw std::invalid_argument("expected one to three numbers");
    });
  }

  /// `set` is given the index among `names`.
  CLI::Option* choice(const std::string& name, const std::string& help, const Names& names,
                      const std::function<void(u32)>& set) {
    return value(name, fmt::format("{}", fmt::join(names, "|")), help, [=](const auto& given) {
      const auto found = std::ranges::find(names, given);
      if (found != names.end()) return set(static_cast<u32>(found - names.begin()));
      throw std::invalid_argument(
          fmt::format("unknown value \"{}\"{}", given, runner::suggest(given, names)));
    });
  }

  /// `names` are in the order of the enumeration.
  template <typename Enum>
  CLI::Option* enumerator(const std::string& name, const std::string& help, const Names& names,
                          Enum& field) {
    return choice(name, help, names, [&field](u32 index) { field = static_cast<Enum>(index); });
  }

  template <typename T>
  void toggle(const std::string& name, const std::string& help, T& field, T when_given = true) {
    command_->add_flag_callback(name, [&field, when_given] { field = when_given; }, help);
  }

 private:
  template <typename Number>
  static Number parse(std::string_view given, Number least) {
    Number number = 0;
    const char* const end = given.data() + given.size();
    const auto [stop, error] = std::from_chars(given.data(), end, number);
    if (error == std::errc() && stop == end && number >= least) return number;
    throw std::invalid_argument(fmt::format("\"{}\" is not a whole number from {} to {}", given,
                                            least, std::numeric_limits<Number>::max()));
  }

  CLI::App* command_;
};

constexpr const char* kFileHelp =
    "A code object, a console container, a job file, hex text or raw code";

template <typename Enum>
Names enumerator_names() {
  const auto names = embedding::names_of<Enum>();
  return {names.begin(), names.end()};
}

Names feature_names() {
  Names names;
  for (const Feature feature : all_features()) names.push_back(feature_name(feature));
  return names;
}

void add_input_flags(Flags& flags, InputFlags& input) {
  flags.heading("Input");
  flags.choice("--arch", "The GPU, for raw code and hex text", enumerator_names<Arch>(),
               [&](u32 index) { input.options.arch = static_cast<Arch>(index); });
  flags.choice("--wave", "The wave size, where the file does not give it", {"32", "64"},
               [&](u32 index) { input.options.wave_size = 32U << index; });
  flags.toggle("--trust-paths", "Let a job file read and write outside its folder", input.paths,
               runner::JobPaths::Trusted);
}

void add_kernel_flags(Flags& flags, InputFlags& input) {
  add_input_flags(flags, input);
  flags.text("--kernel,--stage", "NAME", "The kernel or the stage, in a file with several",
             input.kernel);
  flags.axes("--local", "The size of a workgroup", input.local, 1U);
}

void add_compiler_flags(Flags& flags, runner::CompileOptions& options) {
  flags.heading("Compiler");
  flags
      .choice("--without", "Do without a host feature, such as storage8 or int64", feature_names(),
              [&](u32 index) { options.without.push_back(all_features()[index]); })
      ->option_text("FEATURE ...")
      ->take_all();
  flags.enumerator("--floats", "Strict uses none of the host's transcendentals",
                   enumerator_names<FloatPolicy>(), options.float_policy);
  flags.toggle("--generic", "Use the module that is right for any buffer descriptors",
               options.generic);
  flags.toggle("--keep-waves", "Lower whole waves even where per-lane is exact",
               options.keep_waves);
  Names approximations(all_approximations().begin(), all_approximations().end());
  approximations.emplace_back(kAllApproximations);
  flags
      .choice("--allow", "Allow an approximation, such as fused-mad, or all of them with all",
              approximations,
              [&options, approximations](u32 index) {
                options.allowed_approximations.emplace_back(approximations[index]);
              })
      ->option_text("NAME ...")
      ->take_all();
}

void add_compiler_flags(Flags& flags, CompilerFlags& compiler) {
  add_compiler_flags(flags, compiler.options);
  flags.list("--dump-ir", "PASS", "Print the IR after this pass, or after all", compiler.dump_ir);
}

/// They take effect in this order, wherever they stand on the command line.
void add_host_flags(Flags& flags, HostFlags& host) {
  const auto change_each = [&hosts = host.hosts](const std::function<void(Host&)>& change) {
    for (Host* each : {&hosts.graphics, &hosts.compute, &hosts.mesh}) change(*each);
  };
  flags.value("--host", "PROFILE.json",
              "The host's features and limits, as relane host writes them",
              [&](const std::string& path) {
                host.hosts = read_host_profile(path);
                host.files.emplace_back(path);
              });
  flags
      .value("--host-limit", "NAME=VALUE ...",
             "Set a limit of the profile, such as shared_memory_bytes=16384",
             [=](const std::string& given) {
               change_each([&](Host& each) { set_host_limit(each, given); });
             })
      ->take_all();
  flags.choice(
      "--host-subgroup", "The host's subgroup size (32)", {"4", "8", "16", "32", "64", "128"},
      [=](u32 index) { change_each([&](Host& each) { each.subgroup_size = 4U << index; }); });
  flags
      .choice("--with", "Rely on a host feature, such as robust-buffers", feature_names(),
              [=](u32 index) {
                change_each([&](Host& each) { each.features.add(all_features()[index]); });
              })
      ->option_text("FEATURE ...")
      ->take_all();
  flags.toggle("--page-table", "Send guest pointers through a page table (the default)",
               host.layout.addressing, Addressing::PageTable);
  flags.toggle("--direct", "Take guest pointers for device addresses", host.layout.addressing,
               Addressing::Direct);
}

void add_usc_flags(Flags& flags, usc::Options& options) {
  flags.heading("PowerVR");
  flags.choice("--iterators", "How to iterate varyings: as the BXS does, or as older cores do",
               {"ditr", "fitr"}, [&](u32 index) { options.direct_iterators = index == 0; });
  flags.toggle("--robust-buffers", "Check SPIR-V's storage buffer accesses against their bounds",
               options.robust_buffers);
  flags.number("--temporaries", "The most temporary registers to use (248)", options.temporaries);
  flags.toggle("--preamble", "Compute what is uniform once, in a program of its own",
               options.preamble);
  flags
      .value("--constant", "ID=VALUE ...",
             "A specialisation constant: a number, true, false, or its bits as 0xHEX",
             [&](const std::string& given) { options.constants.push_back(parse_constant(given)); })
      ->take_all();
}

void add_usc_output_flags(Flags& flags, CompileCommand& command) {
  flags.text("--listing", "OUT.txt", "List the groups and their statistics; a folder for several",
             command.listing);
  flags
      .choice(
          "--pixel-format", "The format of each colour output in turn (rgba8)",
          {"rgba8", "rgba8-snorm", "rgba16", "rgba16-snorm", "rgba16f", "r32", "rg32", "rgba32"},
          [&formats = command.usc.pixel_formats, given = size_t{0}](u32 index) mutable {
            if (given == formats.size()) throw std::invalid_argument("there are only 8 outputs");
            formats[given++] = static_cast<usc::PixelFormat>(index);
          })
      ->option_text("FORMAT ...")
      ->take_all();
}

void add_flags(Flags& flags, InspectCommand& command) {
  flags.text("FILE", " ", kFileHelp, command.file)->required();
  add_input_flags(flags, command.input);
  flags.text("--kernel,--stage", "NAME", "Only this kernel, or this stage of a draw",
             command.input.kernel);
  flags.toggle("--usc", "The file is PowerVR code, to disassemble", command.usc);
}

void add_flags(Flags& flags, CompileCommand& command) {
  flags
      .value("FILE", "...", kFileHelp + std::string("; or several, or a folder"),
             [&](const std::string& file) { command.files.emplace_back(file); })
      ->expected(1, -1)
      ->allow_extra_args()
      ->required();
  flags.text("-o,--output", "OUT", "The module, or a folder for several", command.output)
      ->required();
  flags.enumerator("--target", "What to compile to", {"spirv", "usc"}, command.target);
  flags.text("--reflect", "OUT.json", "Describe the bindings, features and lowering",
             command.reflect);
  flags.toggle("--all-kernels", "Compile each kernel, into the folder OUT", command.all_kernels);
  flags.number("-j,--jobs", "How many to compile at once (one for each core)", command.threads);
  flags.number("--repeat", "Compile N times from the bytes, for profiling", command.repeat);
  add_kernel_flags(flags, command.input);
  add_compiler_flags(flags, command.compiler);
  add_host_flags(flags, command.host);
  add_usc_flags(flags, command.usc);
  add_usc_output_flags(flags, command);
}

void add_flags(Flags& flags, ExplainCommand& command) {
  flags.text("FILE", " ", kFileHelp, command.file)->required();
  flags.text("-o,--output", "PAGE.html", "The page to write", command.output)->required();
  add_kernel_flags(flags, command.input);
  add_compiler_flags(flags, command.compiler);
  add_host_flags(flags, command.host);
}

void add_flags(Flags& flags, RunCommand& command) {
  flags.text("FILE", " ", "A job file or a code object", command.file)->required();
  flags.text("--reflect", "OUT.json", "Describe each module, with timings", command.reflect);
  flags.text("--save-spirv", "PREFIX", "Write each module to PREFIX.STAGE.spv", command.save_spirv);
  add_kernel_flags(flags, command.input);
  flags.axes("--global", "The number of work-items", command.launch.global, 1U);
  flags.axes("--global-offset", "The first work-item's id", command.launch.global_offset, u64{0});
  flags.list("--arg", "SPEC",
             "Each argument in turn: in:PATH, out:PATH:BYTES, inout:PATH:OUTPATH,\n"
             "local:BYTES, bytes:HEX, a number such as u32:7, i8:-1 or f32:0.5,\n"
             "image:4x4:32_float:in:PATH or sampler:linear,edge",
             command.launch.arguments);
  add_compiler_flags(flags, command.compiler);
  flags.heading("Execution");
  flags.enumerator("--on", "Where to run; check runs on both",
                   {"vulkan", "interpreter", "usc-simulator"}, command.on);
  flags.text("--device", "NAME", "Part of a Vulkan device's name", command.device.name);
  flags.toggle("--validate", "Fail on any message from the validation layers",
               command.device.validate);
  flags.toggle("--direct", "Give a kernel device addresses: faster, but a stray pointer can crash",
               command.addressing, Addressing::Direct);
  flags.number("--time", "Run N more times, and print the fastest", command.timed_runs);
  flags.number("--step-limit", "The most instructions to interpret", command.step_limit);
  add_usc_flags(flags, command.usc);
  flags.toggle("--through-spirv", "Take AMD code to the USC by way of its SPIR-V",
               command.through_spirv);
}

void add_flags(Flags& flags, HostCommand& command) {
  flags.text("-o,--output", "PROFILE.json", "Where to write it, if not to standard output",
             command.output);
  flags.text("--device", "NAME", "Part of a Vulkan device's name", command.device.name);
}

void add_flags(Flags& flags, OpcodesCommand& command) {
  flags.enumerator("--arch", "The GPU", enumerator_names<Arch>(), command.arch)->required();
}

class CommandLine {
 public:
  explicit CommandLine(Session& session) : session_(session) {
    app_.set_version_flag("--version", "relane " RELANE_VERSION);
    app_.require_subcommand(0, 1);
    app_.allow_extras();
    add("disasm", "Print the code as text that llvm-mc assembles", disasm);
    add("info", "Describe a file and its kernels", info);
    add("compile", "Recompile to SPIR-V", compile);
    add("explain", "Write a page that links the code, the IR and the SPIR-V", explain);
    add("run", "Recompile and run a job file or a kernel", run);
    add("check", "Run on Vulkan and on the interpreter, and compare", check);
    add("host", "Write a Vulkan device's profile, for compile --host", describe_host);
    add("opcodes", "List each mnemonic as translated, or refused with the reason", opcodes);
    app_.add_subcommand("batch", "Run a JSON list of arguments from each line of standard input")
        ->allow_extras(false)
        ->callback([this] { chosen_ = [this] { return batch(session_); }; });
  }

  Status execute(std::vector<std::string> arguments) {
    std::ranges::reverse(arguments);
    try {
      app_.parse(arguments);
    } catch (const CLI::CallForHelp&) {
      session_.print(app_.help());
      return Status::Done;
    } catch (const CLI::CallForVersion&) {
      session_.print(app_.version() + '\n');
      return Status::Done;
    } catch (const CLI::ParseError& error) {
      throw UsageError(error.what());
    }
    if (!app_.remaining().empty()) {
      const std::string word = app_.remaining().front();
      Names names;
      for (const CLI::App* each : app_.get_subcommands({})) names.emplace_back(each->get_name());
      throw UsageError(fmt::format("unknown command \"{}\"{}", word, runner::suggest(word, names)));
    }
    if (chosen_) return chosen_();
    session_.note(app_.help());
    return Status::WrongUsage;
  }

 private:
  template <typename Command>
  void add(const std::string& name, const std::string& summary,
           Status (*handler)(Session&, const Command&)) {
    const auto command = std::make_shared<Command>();
    CLI::App* const subcommand = app_.add_subcommand(name, summary)->allow_extras(false);
    Flags flags(subcommand);
    add_flags(flags, *command);
    subcommand->callback(
        [=, this] { chosen_ = [=, this] { return handler(session_, *command); }; });
  }

  Session& session_;
  CLI::App app_{"relane recompiles AMD GPU machine code to Vulkan SPIR-V.", "relane"};
  std::function<Status()> chosen_;
};

}  // namespace

Status execute(Session& session, std::vector<std::string> arguments) {
  try {
    return CommandLine(session).execute(std::move(arguments));
  } catch (const UsageError& error) {
    session.report_error(error.what());
    session.note("Run with --help for the usage.");
    return Status::WrongUsage;
  } catch (const runner::Failure& failure) {
    session.report_failure(failure.error());
    return Status::Refused;
  } catch (const std::exception& error) {
    session.report_error(error.what());
    return Status::Refused;
  }
}

}  // namespace relane::cli
