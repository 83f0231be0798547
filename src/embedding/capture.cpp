#include "relane/capture.hpp"

#include <algorithm>
#include <map>

#include "embedding/recording.hpp"
#include "embedding/whole_file.hpp"
#include "isa/arch.hpp"
#include "isa/launch/launch.hpp"
#include "support/error.hpp"
#include "support/job_limit.hpp"

namespace relane {
namespace {

using embedding::Excerpt;

/// A descriptor may claim 4 GiB whatever its buffer's size.
constexpr u64 kMaxCapturedBufferBytes = 256U << 20;
constexpr u64 kCaptureStep = 4096;

/// Reads as much of the range as is mapped, ending at the very byte where the mapping does, and
/// returns how much that is.
u64 touch_range(const GuestMemory& memory, BufferRange range) {
  std::array<std::byte, kCaptureStep> bytes;
  u64 done = 0;
  for (u64 step = kCaptureStep; done < range.size && step > 0;) {
    const u64 size = std::min(step, range.size - done);
    if (memory.read(range.address + done, std::span(bytes).first(size)) == ReadStatus::Ok) {
      done += size;
    } else {
      step = size / 2;
    }
  }
  return done;
}

/// Makes every read that the draw does on the CPU, and returns its buffers.
std::vector<BufferRange> touch_draw(const Shader& shader, const Draw& draw,
                                    const GuestMemory& memory) {
  const Result<Analysis> analysis = analyse(shader, {.memory = &memory});
  if (!analysis) return {};
  Resolution resolution(*analysis, Host{});
  resolve(draw, memory, resolution);
  return {resolution.buffers().begin(), resolution.buffers().end()};
}

/// The mapped parts of `ranges`, without overlaps. The guest picks the ranges, so they are
/// measured before anything is copied.
Result<std::vector<BufferRange>> mapped_parts(const GuestMemory& memory,
                                              std::vector<BufferRange> ranges) {
  std::sort(ranges.begin(), ranges.end(),
            [](const BufferRange& a, const BufferRange& b) { return a.address < b.address; });
  std::vector<BufferRange> parts;
  u64 covered = 0;
  u64 total = 0;
  for (const BufferRange& range : ranges) {
    const u64 first = std::max(range.address, covered);
    const u64 end = range.address + std::min({range.size, kMaxCapturedBufferBytes, ~range.address});
    if (first >= end) continue;
    const u64 size = touch_range(memory, {first, end - first});
    parts.push_back({first, size});
    covered = first + size;
    total += size;
    if (total > kMaxJobBytes) {
      return fail(ErrorKind::LimitExceeded, "the draw's memory is more than a job's {} MiB",
                  kMaxJobBytes >> 20);
    }
  }
  return parts;
}

/// A job maps the code itself, and its ranges may not overlap.
std::vector<Excerpt> cut_out(std::vector<Excerpt> excerpts, u64 first, u64 end) {
  std::vector<Excerpt> kept;
  for (Excerpt& excerpt : excerpts) {
    const Bytes bytes = excerpt.bytes;
    if (excerpt.end() <= first || excerpt.address >= end) {
      kept.push_back(std::move(excerpt));
      continue;
    }
    const Bytes before = bytes.first(std::max(first, excerpt.address) - excerpt.address);
    const Bytes after = bytes.last(std::max(end, excerpt.end()) - end);
    if (!before.empty()) kept.push_back({excerpt.address, {before.begin(), before.end()}});
    if (!after.empty()) kept.push_back({end, {after.begin(), after.end()}});
  }
  return kept;
}

template <typename Items, typename Format>
std::string join_json(const Items& items, std::string_view separator, Format format) {
  std::string text;
  for (const auto& item : items)
    text += (text.empty() ? "" : std::string(separator)) + format(item);
  return text;
}

std::string registers_json(const Shader& shader) {
  std::map<std::string, u32> named;
  for (const auto [address, value] : shader.registers) named[register_name(address)] = value;
  named.erase("");
  return join_json(named, ",\n    ", [](const auto& entry) {
    return fmt::format(R"("{}": "{:#x}")", entry.first, entry.second);
  });
}

std::string job_json(const Shader& shader, const Draw& draw, const CaptureOptions& options,
                     const std::vector<Excerpt>& memory) {
  constexpr std::array<std::string_view, 6> kStages{"compute",  "vertex", "pixel",
                                                    "geometry", "hull",   "domain"};
  const auto decimal = [](u32 value) { return std::to_string(value); };
  const auto user_data =
      draw.user_data.first(std::min<size_t>(draw.user_data.size(), isa::kMaxUserSgprs));
  std::string text = "{\n  \"version\": 1";
  const auto add = [&](std::string_view key, const auto& value) {
    text += fmt::format(",\n  \"{}\": {}", key, value);
  };
  add("arch", fmt::format(R"("{}")", isa::arch_name(shader.arch)));
  // A size that is left out may come from the registers, as it did for the library.
  if (shader.wave_size != Shader().wave_size) add("wave", shader.wave_size);
  add("stage", fmt::format(R"("{}")", kStages[static_cast<u32>(shader.stage) % kStages.size()]));
  add("code", R"("code.bin")");
  add("code_format", R"("raw")");
  if (draw.code_address != 0) add("code_address", fmt::format(R"("{:#x}")", draw.code_address));
  add("entry", shader.entry);
  add("user_sgpr_count", shader.user_sgpr_count);
  add("user_data", '[' + join_json(user_data, ", ", [](u32 word) {
                     return fmt::format(R"("{:#x}")", word);
                   }) + ']');
  add("registers", '{' + registers_json(shader) + '}');
  add("scratch_bytes", shader.scratch_bytes);
  if (shader.float_policy == FloatPolicy::Strict) add("floats", R"("strict")");
  if (shader.stage == Stage::Pixel) {
    add("target_swizzles", '[' + join_json(shader.target_swizzles, ", ", [&](TargetSwizzle each) {
                             return '[' + join_json(each.channels, ", ", decimal) + ']';
                           }) + ']');
  }
  if (shader.stage == Stage::Compute) {
    add("lds_bytes", shader.lds_bytes);
    if (shader.workgroup_size != Shader().workgroup_size) {
      add("workgroup_size", '[' + join_json(shader.workgroup_size, ", ", decimal) + ']');
    }
    add("groups", '[' + join_json(options.groups, ", ", decimal) + ']');
  }
  add("memory", '[' + join_json(memory, ",", [](const Excerpt& excerpt) {
                  return fmt::format("\n    {{\"address\": \"{0:#x}\", \"file\": \"{0:x}.bin\"}}",
                                     excerpt.address);
                }) + "\n  ]");
  return text + "\n}\n";
}

}  // namespace

Result<void> capture(const std::filesystem::path& folder, const Shader& shader, const Draw& draw,
                     const GuestMemory& memory, const CaptureOptions& options) {
  embedding::RecordingMemory recording(&memory);
  std::vector<BufferRange> ranges = touch_draw(shader, draw, recording);
  ranges.insert(ranges.end(), options.more_ranges.begin(), options.more_ranges.end());
  const auto parts = mapped_parts(memory, std::move(ranges));
  if (!parts) return pass_on(parts);
  for (const BufferRange& part : *parts) touch_range(recording, part);
  auto read = recording.finish();
  if (!read) return fail(ErrorKind::LimitExceeded, "out of host memory");
  const u64 code_size = draw.code_address != 0 ? shader.code.size() : 0;
  const std::vector<Excerpt> excerpts =
      cut_out(*std::move(read), draw.code_address, draw.code_address + code_size);

  std::error_code reported_by_the_first_write;
  std::filesystem::create_directories(folder, reported_by_the_first_write);
  Result<void> written = embedding::replace_file(folder / "code.bin", shader.code);
  for (const Excerpt& excerpt : excerpts) {
    if (!written) break;
    written =
        embedding::replace_file(folder / fmt::format("{:x}.bin", excerpt.address), excerpt.bytes);
  }
  if (!written) return written;
  return embedding::replace_file(folder / "job.json",
                                 bytes_of(job_json(shader, draw, options, excerpts)));
}

}  // namespace relane
