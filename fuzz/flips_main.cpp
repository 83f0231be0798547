// Compiles real shaders with a few bits flipped, and turns them into seeds for libFuzzer. Each
// failure is saved as an input of the "compile" target.

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <atomic>
#include <random>

#include "compile_input.hpp"
#include "relane/cache.hpp"
#include "runner/failure.hpp"
#include "runner/job_file.hpp"
#include "targets.hpp"

namespace relane::fuzz {
namespace {

namespace fs = std::filesystem;
using container::StoredShader;

constexpr u32 kHangSeconds = 20;

/// Leaves each program only its own code, so that flips land in it.
void add_programs(const fs::path& path, std::vector<StoredShader>& programs) {
  const runner::ByteVector file = runner::read_file(path);
  if (container::recognise(file) == container::Format::Json) {
    const runner::Job job = runner::must(runner::parse_job(as_text(file), path.parent_path()));
    for (const runner::GuestShader& shader : job.shaders) programs.push_back(shader.program);
    return;
  }
  const container::Container loaded = runner::must(container::load(file));
  for (StoredShader program : loaded.shaders) {
    u32 end = loaded.text.back().offset + loaded.text.back().size;
    for (const container::Symbol& symbol : loaded.symbols) {
      if (symbol.offset > program.entry) end = std::min(end, symbol.offset);
    }
    const auto is_padding = [](u32 word) {
      return word == 0 || word == 0xbf9f0000 || word == 0xbf800000;
    };
    while (end > program.entry + 4 && is_padding(load_le<u32>(*loaded.code, end - 4))) end -= 4;
    program.code = std::make_shared<runner::ByteVector>(loaded.code->begin() + program.entry,
                                                        loaded.code->begin() + end);
    program.entry = 0;
    programs.push_back(std::move(program));
  }
}

void write_seeds(const std::vector<StoredShader>& programs, const fs::path& folder) {
  for (const char* target : {"decoder", "compile", "cache"})
    fs::create_directories(folder / target);
  for (u32 i = 0; i < programs.size(); ++i) {
    const std::string name = fmt::format("seed-{}", i);
    const Shader shader = programs[i].shader();
    runner::write_file(folder / "decoder" / name, shader.code);
    runner::write_file(folder / "compile" / name, Bytes(write_compile_input(shader, i)));
    ShaderCache cache;
    if (const auto analysis = cache.analyse(i, shader)) cache.add_key(i, analysis->default_key());
    runner::write_file(folder / "cache" / name, Bytes(cache.serialise()));
  }
}

runner::ByteVector flipped_input(const std::vector<StoredShader>& programs, u32 number) {
  std::mt19937 random(number);
  const Shader shader = programs[random() % programs.size()].shader();
  runner::ByteVector input = write_compile_input(shader, number);
  const auto code = std::span(input).last(shader.code.size() - shader.entry);
  for (u32 flips = 1 + random() % 3; flips > 0; --flips) {
    code[random() % code.size()] ^= static_cast<std::byte>(1U << random() % 8);
  }
  return input;
}

/// Lives in memory shared with the workers, so that it survives one's crash.
struct Campaign {
  static constexpr u32 kMostWorkers = 64;

  u32 end = 0;
  std::atomic<u32> next = 0;
  std::atomic<u32> compiled = 0;
  std::atomic<u32> refused = 0;
  std::atomic<u32> failed = 0;
  std::array<u32, kMostWorkers> current{};
};

class Flipper {
 public:
  Flipper(std::vector<StoredShader> programs, fs::path finds)
      : programs_(std::move(programs)), finds_(std::move(finds)) {}

  bool run(u32 first, u32 count, u32 workers) {
    void* shared =
        mmap(nullptr, sizeof(Campaign), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) throw std::bad_alloc();
    campaign_ = new (shared) Campaign{.end = first + count, .next = first};
    std::vector<pid_t> running(workers);
    for (u32 worker = 0; worker < workers; ++worker) running[worker] = start(worker);
    int status = 0;
    for (pid_t ended = 0; (ended = wait(&status)) > 0;) {
      if (status == 0) continue;
      const auto worker = static_cast<u32>(std::ranges::find(running, ended) - running.begin());
      const bool hung = WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM;
      report(campaign_->current[worker], hung ? "hang" : "crash");
      running[worker] = start(worker);
    }
    fmt::print("{} shaders, {} flipped copies: {} compiled, {} refused, {} failed\n",
               programs_.size(), count, campaign_->compiled.load(), campaign_->refused.load(),
               campaign_->failed.load());
    return campaign_->compiled + campaign_->refused == count;
  }

 private:
  pid_t start(u32 worker) {
    if (const pid_t child = fork(); child != 0) return child;
    for (u32& number = campaign_->current[worker]; (number = campaign_->next++) < campaign_->end;) {
      alarm(kHangSeconds);
      const Outcome outcome = find_target("compile")->run(flipped_input(programs_, number));
      if (!outcome.fault.empty()) {
        report(number, outcome.fault);
      } else {
        ++(outcome.accepted ? campaign_->compiled : campaign_->refused);
      }
    }
    _exit(0);
  }

  void report(u32 number, std::string_view fault) {
    ++campaign_->failed;
    const fs::path path = finds_ / fmt::format("flip-{}", number);
    fs::create_directories(finds_);
    runner::write_file(path, Bytes(flipped_input(programs_, number)));
    fmt::print(stderr, "{}: {}\n", path.string(), fault.substr(0, fault.find('\n')));
  }

  std::vector<StoredShader> programs_;
  fs::path finds_;
  Campaign* campaign_ = nullptr;
};

}  // namespace
}  // namespace relane::fuzz

int main(int argc, char** argv) try {
  using namespace relane;
  CLI::App app("Compiles real shaders with one to three bits flipped.");
  std::vector<std::filesystem::path> files;
  std::filesystem::path seeds;
  std::filesystem::path finds = "finds";
  u32 first = 0;
  u32 count = 100000;
  u32 workers = 1;
  app.add_option("files", files, "Code objects, console containers or job files")->required();
  app.add_option("--count", count)->capture_default_str();
  app.add_option("--first", first, "The number of the first copy");
  app.add_option("-j", workers)->check(CLI::Range(1U, fuzz::Campaign::kMostWorkers));
  app.add_option("--finds", finds, "Where failing inputs go")->capture_default_str();
  app.add_option("--seeds", seeds, "Only write the shaders here, as seeds for libFuzzer");
  CLI11_PARSE(app, argc, argv);

  std::vector<container::StoredShader> programs;
  for (const auto& file : files) fuzz::add_programs(file, programs);
  if (seeds.empty()) return fuzz::Flipper(programs, finds).run(first, count, workers) ? 0 : 1;
  fuzz::write_seeds(programs, seeds);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
