#include "embedding/captured_memory.hpp"

#include <algorithm>
#include <set>

#include "isa/descriptors/linear_image.hpp"
#include "isa/launch/given_registers.hpp"
#include "isa/launch/launch.hpp"
#include "relane/images.hpp"
#include "relane/indirect.hpp"
#include "support/bytes.hpp"
#include "support/error.hpp"
#include "support/job_limit.hpp"

namespace relane::embedding {
namespace {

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

tl::unexpected<Error> too_much_memory() {
  return fail(ErrorKind::LimitExceeded, "the draw's memory is more than a job's {} MiB",
              kMaxJobBytes >> 20);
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
    if (total > kMaxJobBytes) return too_much_memory();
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

/// Joins two lists of excerpts. Where they overlap, those of `upper` count.
std::vector<Excerpt> overlay(std::vector<Excerpt> lower, const std::vector<Excerpt>& upper) {
  if (upper.empty()) return lower;
  std::vector<BufferRange> ranges;
  for (const Excerpt& each : lower) ranges.push_back({each.address, each.bytes.size()});
  for (const Excerpt& each : upper) ranges.push_back({each.address, each.bytes.size()});
  std::ranges::sort(ranges, {}, &BufferRange::address);
  std::vector<Excerpt> joined;
  for (const auto [address, size] : ranges) {
    if (joined.empty() || address > joined.back().end()) joined.push_back({address, {}});
    Excerpt& last = joined.back();
    last.bytes.resize(std::max(last.end(), address + size) - last.address);
  }
  const auto paint = [&](const Excerpt& part) {
    Excerpt& whole = *(std::ranges::upper_bound(joined, part.address, {}, &Excerpt::address) - 1);
    std::ranges::copy(part.bytes, whole.bytes.data() + (part.address - whole.address));
  };
  std::ranges::for_each(lower, paint);
  std::ranges::for_each(upper, paint);
  return joined;
}

/// Passes reads on, and notes the first that the GPU stands in the way of.
class WatchedMemory final : public GuestMemory {
 public:
  explicit WatchedMemory(const GuestMemory& memory) : memory_(memory) {}

  ReadStatus read(u64 address, std::span<std::byte> out) const noexcept override {
    const ReadStatus status = memory_.read(address, out);
    if (status == ReadStatus::GpuOwned && !gpu_owned_) gpu_owned_ = address;
    return status;
  }
  std::optional<u64> gpu_owned() const { return gpu_owned_; }

 private:
  const GuestMemory& memory_;
  mutable std::optional<u64> gpu_owned_;
};

struct Resources {
  std::vector<BufferRange> ranges;
  std::set<ImageWords> images;
};

/// Only a module's bindings say which entries of a table are images.
void add_images_of_tables(const Analysis& analysis, const Resolution& resolution, const Host& host,
                          std::set<ImageWords>& images) {
  const Result<Module> module = emit(
      analysis, resolution.key(), {.host = host, .allowed_approximations = {kAllApproximations}});
  if (!module) return;
  for (const Binding& binding : module->bindings) {
    if (binding.kind != BindingKind::SampledImage && binding.kind != BindingKind::StorageImage)
      continue;
    for (u32 element = 0; element < binding.count; ++element) {
      const ImageView view = describe_image(resolution, binding, element);
      if (!view.is_null) images.insert(view.words);
    }
  }
}

/// Makes every read that the draw does on the CPU. Its host is one that refuses as little as any.
Resources replay_cpu_reads(std::span<const Shader> parts, std::span<const Draw> draws,
                           const GuestMemory& memory) {
  Resources found;
  std::vector<Draw> completed(draws.begin(), draws.end());
  const auto kind = parts[0].stage == Stage::Compute ? CommandKind::Dispatch : CommandKind::Draw;
  for (Draw& draw : completed) read_arguments(kind, memory, draw);
  const Draw& command = completed[0];
  if (kind == CommandKind::Draw) {
    const u64 indices = u64{command.first_index} + command.count;
    found.ranges.push_back({command.index_address, indices * command.index_bytes});
  }

  Host host;
  for (const Feature feature : all_features()) host.features.add(feature);
  const auto program = analyse_program(parts, {.memory = &memory, .features = host.features});
  if (!program) return found;
  for (const Analysis& analysis : program->shaders) {
    Resolution resolution(analysis, host);
    resolve(completed[analysis.part()], memory, resolution);
    found.ranges.insert(found.ranges.end(), resolution.buffers().begin(),
                        resolution.buffers().end());
    found.images.insert(resolution.images().begin(), resolution.images().end());
    add_images_of_tables(analysis, resolution, host, found.images);
  }
  return found;
}

/// The host's shaders need no ring's V#, so `resolve` reads none, but the interpreter does. They
/// lie in a table that user data points to, or that extended user data does. This takes the start
/// of whatever is mapped at each pair of words that could be such a pointer.
std::vector<BufferRange> find_ring_tables(const Shader& part, const Draw& draw,
                                          const GuestMemory& memory) {
  constexpr u64 kTableBytes = 512;
  constexpr size_t kExtendedWords = 64;
  std::vector<BufferRange> tables;
  const auto follow = [&](std::span<const u32> words) {
    for (size_t i = 0; i + 1 < words.size(); ++i) {
      const u64 address =
          join_halves(words[i] & ~3U, words[i + 1]) & isa::traits_of(part.arch).address_mask();
      const u64 size = address != 0 ? read_mapped_part(memory, {address, kTableBytes}) : 0;
      if (size != 0) tables.push_back({address, size});
    }
  };
  follow(draw.user_data.first(std::min<size_t>(draw.user_data.size(), isa::kMaxUserSgprs)));
  const Shader of_draw{.arch = part.arch, .registers = draw.registers};
  const auto value_of = [&](Register address) {
    return isa::find_register(of_draw, address)
        .value_or(isa::find_register(part, address).value_or(0));
  };
  for (const Register low :
       {Register::SpiShaderUserDataAddrLoGs, Register::SpiShaderUserDataAddrLoHs})
    follow(std::array{value_of(low), value_of(isa::register_after(low, 1))});
  for (const auto [address, size] : std::vector(tables)) {
    std::vector<u32> words(std::min<size_t>(size / 4, kExtendedWords));
    if (memory.read(address, std::as_writable_bytes(std::span(words))) == ReadStatus::Ok)
      follow(words);
  }
  return tables;
}

/// The levels that the caller supplies. The others are added to the ranges.
Result<std::vector<Excerpt>> ask_for_texels(Arch arch, const CaptureOptions& options,
                                            Resources& resources) {
  std::vector<Excerpt> supplied;
  std::set<std::pair<u64, u64>> seen;
  std::vector<std::byte> room;
  u64 total = 0;
  for (const ImageWords& words : resources.images) {
    const isa::ImageDescriptor image = isa::decode_image(words, arch);
    if (image.type == isa::ImageType::Null) continue;
    for (u32 level = image.base_level; level < image.base_level + image.levels; ++level) {
      const isa::LinearLevel place = isa::linear_level(image, level);
      if (place.bytes == 0 || !seen.emplace(place.address, place.bytes).second) continue;
      const bool asks = options.texels && place.bytes <= kMaxCapturedBufferBytes;
      if (asks && room.size() < place.bytes) room.resize(place.bytes);
      const std::span<std::byte> out = std::span(room).first(asks ? place.bytes : 0);
      if (!asks || !options.texels(words, level, out)) {
        resources.ranges.push_back({place.address, place.bytes});
        continue;
      }
      total += place.bytes;
      if (total > kMaxJobBytes) return too_much_memory();
      supplied.push_back({place.address, {out.begin(), out.end()}});
    }
  }
  return supplied;
}

}  // namespace

Result<CapturedMemory> capture_memory(std::span<const Shader> parts, std::span<const Draw> draws,
                                      const GuestMemory& memory, const CaptureOptions& options) {
  const WatchedMemory watched(memory);
  RecordingMemory recording(&watched);
  Resources resources = replay_cpu_reads(parts, draws, recording);
  resources.ranges.insert(resources.ranges.end(), options.more_ranges.begin(),
                          options.more_ranges.end());
  const bool has_rings = std::ranges::any_of(parts, [](const Shader& part) {
    return part.stage == Stage::Hull || part.stage == Stage::Geometry;
  });
  for (size_t i = 0; i < parts.size() && has_rings && isa::is_known(parts[i].arch); ++i) {
    const std::vector<BufferRange> tables = find_ring_tables(parts[i], draws[i], memory);
    resources.ranges.insert(resources.ranges.end(), tables.begin(), tables.end());
  }
  resources.images.insert(options.more_images.begin(), options.more_images.end());
  Result<std::vector<Excerpt>> texels = std::vector<Excerpt>();
  if (isa::is_known(parts[0].arch)) texels = ask_for_texels(parts[0].arch, options, resources);
  if (!texels) return pass_on(texels);

  const auto mapped = mapped_parts(watched, std::move(resources.ranges));
  if (!mapped) return pass_on(mapped);
  for (const BufferRange& part : *mapped) read_mapped_part(recording, part);
  auto read = recording.finish();
  if (!read) return fail(ErrorKind::LimitExceeded, "out of host memory");

  CapturedMemory captured{overlay(*std::move(read), *texels), watched.gpu_owned()};
  for (size_t i = 0; i < parts.size(); ++i) {
    const u64 first = draws[i].code_address;
    if (first != 0)
      captured.excerpts =
          cut_out(std::move(captured.excerpts), first, first + parts[i].code.size());
  }
  u64 total = 0;
  for (const Excerpt& excerpt : captured.excerpts) total += excerpt.bytes.size();
  if (total > kMaxJobBytes) return too_much_memory();
  return captured;
}

}  // namespace relane::embedding
