#include "buffer_cache.hpp"

#include <cstring>
#include <relane/faults.hpp>

namespace example {
namespace {

// The page table is a directory, and then the one leaf that guest memory needs.
constexpr relane::PageTableShape kTable = BufferCache::kShape;
constexpr std::uint64_t kDirectoryEntries = 1 << kTable.directory_bits;
constexpr std::uint64_t kLeafEntries =
    1 << (kTable.address_bits - kTable.directory_bits - kTable.page_bits);
constexpr std::uint64_t kLeafSpan = kLeafEntries * Ram::kPageBytes;
static_assert(Ram::kBase % kLeafSpan == 0 && Ram::kBytes <= kLeafSpan);

}  // namespace

BufferCache::BufferCache(Gpu& gpu, Ram& ram)
    : ram_(ram),
      pages_(gpu.make_buffer(Ram::kBytes)),
      page_table_(gpu.make_buffer((kDirectoryEntries + kLeafEntries) * sizeof(std::uint64_t))),
      faults_(gpu.make_buffer(relane::kFaultBufferBytes)),
      zeroes_(gpu.make_buffer(256)) {
  set_entry(Ram::kBase / kLeafSpan, kDirectoryEntries);
}

bool BufferCache::gpu_owns(std::uint64_t address, std::uint64_t size) const {
  return std::ranges::any_of(gpu_owned_, [&](const relane::BufferRange& range) {
    return address < range.address + range.size && range.address < address + size;
  });
}

relane::ReadStatus BufferCache::read(std::uint64_t address,
                                     std::span<std::byte> out) const noexcept {
  if (!Ram::holds(address, out.size())) return relane::ReadStatus::Unmapped;
  if (gpu_owns(address, out.size())) return relane::ReadStatus::GpuOwned;
  std::ranges::copy(ram_.view(address, out.size()), out.begin());
  return relane::ReadStatus::Ok;
}

std::uint64_t BufferCache::version(std::uint64_t address, std::uint64_t size) const noexcept {
  if (!Ram::holds(address, size) || gpu_owns(address, size)) return 0;
  std::uint64_t latest = 0;
  for (auto page = Ram::page_of(address); Ram::address_of(page) < address + size; ++page)
    latest = std::max(latest, ram_.written_at(page));
  return latest;
}

std::span<std::byte> BufferCache::copy_of(std::uint64_t page) const {
  return pages_.bytes.subspan(page * Ram::kPageBytes, Ram::kPageBytes);
}

void BufferCache::set_entry(std::uint64_t index, std::uint64_t value) {
  std::memcpy(&page_table_.bytes[index * sizeof value], &value, sizeof value);
}

void BufferCache::bring_in(std::uint64_t page) {
  std::uint64_t& copied_at = resident_[page];
  if (copied_at == ram_.written_at(page)) return;
  copied_at = ram_.written_at(page);
  std::ranges::copy(ram_.view(Ram::address_of(page), Ram::kPageBytes), copy_of(page).begin());
  set_entry(kDirectoryEntries + page, pages_.address + page * Ram::kPageBytes);
}

VkDescriptorBufferInfo BufferCache::find(relane::BufferRange range) {
  if (range.size == 0) return zeroes_.whole();
  if (!Ram::holds(range.address, 1)) throw std::runtime_error("a buffer starts outside memory");
  const std::uint64_t offset = range.address - Ram::kBase;
  const std::uint64_t size = std::min(range.size, Ram::kBytes - offset);
  for (auto page = Ram::page_of(range.address); page * Ram::kPageBytes < offset + size; ++page)
    bring_in(page);
  return {pages_.handle, offset, size};
}

void BufferCache::give_to_gpu(relane::BufferRange range) {
  if (range.size != 0) gpu_owned_.push_back(range);
}

void BufferCache::refresh() {
  for (const auto& [page, copied_at] : resident_) bring_in(page);
}

bool BufferCache::handle_faults() {
  const std::vector<relane::Fault> faults = relane::read_faults(faults_.bytes);
  std::ranges::fill(faults_.bytes, std::byte{});
  const std::size_t before = resident_.size();
  for (const relane::Fault& fault : faults) {
    if (fault.kind == relane::FaultKind::UnmappedPage && Ram::holds(fault.value, 1))
      bring_in(Ram::page_of(fault.value));
  }
  pages_faulted_in_ += static_cast<std::uint32_t>(resident_.size() - before);
  // A missing page reads as zero, which may cause any other fault. Those count once none is left.
  if (resident_.size() != before) return true;
  for (const relane::Fault& fault : faults) {
    if (fault.kind != relane::FaultKind::WritePastBuffer)
      throw std::runtime_error(relane::describe(fault));
  }
  return false;
}

bool BufferCache::commit() {
  gpu_owned_.clear();
  const bool faulted = handle_faults();
  // Comparing also finds what was written through pointers, which no descriptor names.
  for (auto& [page, copied_at] : resident_) {
    const std::uint64_t address = Ram::address_of(page);
    const std::span<const std::byte> copy = copy_of(page);
    if (std::memcmp(copy.data(), ram_.view(address, copy.size()).data(), copy.size()) == 0)
      continue;
    if (!faulted) ram_.write(address, copy);
    copied_at = faulted ? 0 : ram_.written_at(page);
  }
  return !faulted;
}

}  // namespace example
