// The "capture" target: the input is that of "compile". The folder must load as a job that holds
// the same code and resolves to the same key, at a cost in proportion to the memory that is mapped.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <set>

#include "compile_input.hpp"
#include "isa/launch/launch.hpp"
#include "meter.hpp"
#include "relane/capture.hpp"
#include "runner/files.hpp"
#include "runner/job_file.hpp"
#include "targets.hpp"

namespace relane::fuzz {
namespace {

/// Noise in the first few pages that are asked for, and nothing anywhere else.
class SmallMemory final : public GuestMemory {
 public:
  static constexpr u64 kPageBytes = 4096;
  static constexpr u64 kMostPages = 64;

  explicit SmallMemory(u32 salt) : noise_(salt) {}

  /// As in a job, the bits of an address above 47 are ignored.
  ReadStatus read(u64 address, std::span<std::byte> out) const noexcept override {
    for (size_t done = 0; done < out.size();) {
      const u64 next = (address + done) & interp::AddressSpace::kAddressMask;
      if (pages_.size() < kMostPages) pages_.insert(next / kPageBytes);
      const size_t size = std::min<u64>(out.size() - done, kStretch - next % kStretch);
      if (!pages_.contains(next / kPageBytes) ||
          noise_.read(next, out.subspan(done, size)) != ReadStatus::Ok) {
        return ReadStatus::Unmapped;
      }
      done += size;
    }
    return ReadStatus::Ok;
  }

 private:
  /// NoisyMemory maps or leaves out this much at a time.
  static constexpr u64 kStretch = 256;

  NoisyMemory noise_;
  mutable std::set<u64> pages_;
};

/// None for a shader that is refused.
std::optional<VariantKey> key_of(const Shader& shader, const Draw& draw,
                                 const GuestMemory& memory) {
  const auto analysis = analyse(shader, {.memory = &memory});
  if (!analysis) return std::nullopt;
  Resolution resolution(*analysis, Host{});
  resolve(draw, memory, resolution);
  return resolution.key();
}

Outcome check_folder(const std::filesystem::path& folder, const Shader& shader, const Draw& draw,
                     const GuestMemory& memory) {
  const std::optional<VariantKey> key = key_of(shader, draw, memory);
  const auto job = runner::parse_job(as_text(runner::read_file(folder / "job.json")), folder);
  // A job can't hold state that no hardware has.
  if (!job) return {.fault = key ? "the job does not load: " + job.error().message : ""};
  const Shader loaded = job->shaders[0].shader();
  if (!std::ranges::equal(loaded.code, shader.code)) return {.fault = "the code differs"};
  const Draw same{.user_data = loaded.user_data, .code_address = job->shaders[0].code_address};
  if (key_of(loaded, same, job->memory) != key) return {.fault = "the job resolves differently"};
  return {.accepted = key.has_value()};
}

}  // namespace

Outcome fuzz_capture(Bytes bytes) {
  CompileInput input(bytes);
  std::array<u32, isa::kMaxUserSgprs> user_data{};
  NoisyMemory(input.salt).read(0, std::as_writable_bytes(std::span(user_data)));
  input.shader.user_data = user_data;
  const Draw draw{.user_data = user_data, .code_address = 0x7654'3210'0000};
  const SmallMemory memory(input.salt);
  const auto folder =
      std::filesystem::temp_directory_path() / fmt::format("relane-fuzz-{}", getpid());

  const Meter meter;
  const Result<void> captured = capture(folder, input.shader, draw, memory);
  constexpr Cost kFixed{.work = 100'000'000, .heap_bytes = 32U << 20};
  Outcome outcome{.fault =
                      meter.excess(kFixed, {.work = 20'000, .heap_bytes = 4000}, bytes.size())};
  if (outcome.fault.empty()) {
    outcome =
        captured ? check_folder(folder, input.shader, draw, memory) : refusal(captured.error());
  }
  std::filesystem::remove_all(folder);
  return outcome;
}

}  // namespace relane::fuzz
