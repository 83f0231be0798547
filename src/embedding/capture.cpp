#include "relane/capture.hpp"

#include <algorithm>

#include "embedding/job_writer.hpp"
#include "embedding/recording.hpp"
#include "support/bytes.hpp"
#include "support/error.hpp"
#include "support/job_limit.hpp"

namespace relane {
namespace {

using embedding::Excerpt;

/// A descriptor may claim 4 GiB whatever its buffer's size.
constexpr u64 kMaxCapturedBufferBytes = 256U << 20;
constexpr u64 kCaptureChunkBytes = 4096;

/// Reads as much of the range as is mapped, ending at the very byte where the mapping does, and
/// returns how much that is.
u64 read_mapped_part(const GuestMemory& memory, BufferRange range) {
  std::array<std::byte, kCaptureChunkBytes> bytes;
  u64 done = 0;
  for (u64 step = kCaptureChunkBytes; done < range.size && step > 0;) {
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
std::vector<BufferRange> replay_cpu_reads(const Shader& shader, const Draw& draw,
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
    const u64 size = read_mapped_part(memory, {first, end - first});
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

}  // namespace

Result<void> capture(const std::filesystem::path& folder, const Shader& shader, const Draw& draw,
                     const GuestMemory& memory, const CaptureOptions& options) {
  embedding::RecordingMemory recording(&memory);
  std::vector<BufferRange> ranges = replay_cpu_reads(shader, draw, recording);
  ranges.insert(ranges.end(), options.more_ranges.begin(), options.more_ranges.end());
  const auto parts = mapped_parts(memory, std::move(ranges));
  if (!parts) return pass_on(parts);
  for (const BufferRange& part : *parts) read_mapped_part(recording, part);
  auto read = recording.finish();
  if (!read) return fail(ErrorKind::LimitExceeded, "out of host memory");
  const u64 code_size = draw.code_address != 0 ? shader.code.size() : 0;
  const std::vector<Excerpt> excerpts =
      cut_out(*std::move(read), draw.code_address, draw.code_address + code_size);
  return embedding::write_job(folder, shader, draw, options.groups, excerpts);
}

}  // namespace relane
