#include "runner/job_memory.hpp"

#include <algorithm>

#include "embedding/job_format.hpp"
#include "runner/failure.hpp"
#include "runner/job_picture.hpp"

namespace relane::runner {
namespace {

namespace job_key = embedding::job_key;

struct RangeInFile {
  const JsonValue* object = nullptr;
  u64 address = 0;
  std::optional<u64> size;
  bool is_png = false;
  Picture picture;
  ByteVector bytes;
};

[[noreturn]] void reject_over_limit(const JsonValue& range) {
  range.reject(fmt::format("the job's memory is over the limit of {} MiB", kMaxJobBytes >> 20));
}

/// All that can be said of a range without reading its file.
RangeInFile describe_range(const JsonValue& object) {
  object.allow_keys({job_key::kAddress, job_key::kFile, "size", "repeat", "image", "save"});
  RangeInFile range{.object = &object, .address = object[job_key::kAddress].number()};
  if (const auto image = object.find("image")) range.picture = read_picture(*image);
  if (const auto size = object.find("size")) range.size = size->number(1, kMaxJobBytes);
  const auto file = object.find(job_key::kFile);
  range.is_png = file && is_png(file->text());
  if (!range.size && range.picture.bytes() == 0 && !file) {
    object.reject(R"(a range needs a "file" or a "size")");
  }
  return range;
}

/// The least that the range will hold, by its file's size if need be.
u64 least_size(const RangeInFile& range) {
  const auto file = range.object->find(job_key::kFile);
  const u64 in_file = file && !range.is_png ? file->file_size() : 0;
  if (range.size && in_file > *range.size) {
    (*range.object)["size"].reject(fmt::format("the file has {} bytes", in_file));
  }
  return range.size.value_or(std::max(in_file, range.picture.bytes()));
}

void fill_range(RangeInFile& range) {
  const JsonValue& object = *range.object;
  ByteVector& bytes = range.bytes;
  if (const auto file = object.find(job_key::kFile)) {
    bytes = range.is_png ? read_png(*file, range.picture) : file->file_contents(kMaxJobBytes);
  }
  const u64 period = bytes.size();
  const u64 wanted = range.size.value_or(std::max(period, range.picture.bytes()));
  if (wanted < period) object["size"].reject(fmt::format("the file has {} bytes", period));
  bytes.resize(wanted);
  const auto repeat = object.find("repeat");
  if (!range.size || period == 0 || !repeat || !repeat->boolean()) return;
  for (u64 filled = period; filled < wanted; filled *= 2) {
    std::copy_n(bytes.begin(), std::min(filled, wanted - filled), &bytes[filled]);
  }
}

void note_save(const RangeInFile& range, Job& job) {
  const auto save = range.object->find("save");
  if (!save) return;
  Save& saved = job.saves.emplace_back(Save{range.address, range.bytes.size(), save->path()});
  if (!is_png(saved.path)) return;
  if (range.picture.bytes() == 0) save->reject(R"(a PNG needs the range's "image")");
  saved.encode = [picture = range.picture](auto texels) { return encode_png(texels, picture); };
}

}  // namespace

void read_memory(const JsonValue& ranges, Job& job) {
  const std::vector<JsonValue> objects = ranges.elements();
  std::vector<RangeInFile> read;
  read.reserve(objects.size());
  u64 total = 0;
  for (const JsonValue& object : objects) {
    read.push_back(describe_range(object));
    total += std::min(least_size(read.back()), kMaxJobBytes + 1);
    if (total > kMaxJobBytes) reject_over_limit(object);
  }
  // A PNG or a pipe shows its size only when it is read.
  total = 0;
  std::vector<std::pair<u64, RangeInFile*>> by_address;
  for (RangeInFile& range : read) {
    fill_range(range);
    total += range.bytes.size();
    if (total > kMaxJobBytes) reject_over_limit(*range.object);
    note_save(range, job);
    by_address.emplace_back(range.address & interp::AddressSpace::kAddressMask, &range);
  }
  // In order of address, mapping one moves no other.
  std::sort(by_address.begin(), by_address.end());
  for (const auto& each : by_address) {
    RangeInFile& range = *each.second;
    const Result<void> mapped = catching([&] { job.map(range.address, std::move(range.bytes)); });
    if (!mapped) range.object->reject(mapped.error().message);
  }
}

}  // namespace relane::runner
