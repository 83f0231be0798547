#include "runner/device_memory.hpp"

#include <algorithm>

#include "isa/traits.hpp"
#include "runner/failure.hpp"

namespace relane::runner {
namespace {

constexpr PageTableShape kShape;
constexpr u64 kPageBytes = u64{1} << kShape.page_bits;
constexpr u32 kLeafBits = kShape.address_bits - kShape.page_bits - kShape.directory_bits;
constexpr u64 kGdsSize = 0x10000;
/// Ranges this close share a span, so that one guest buffer can reach across both.
constexpr u64 kBridgedGap = u64{1} << 20;
/// The buffer starts with this many bytes that belong to no span, to bind where nothing is mapped.
constexpr u64 kSpareBytes = 256;
/// Scattered ranges need far more room on the device than they hold.
constexpr u64 kMaxDeviceBytes = 2 * kMaxJobBytes;

void check_room(u64 bytes) {
  if (bytes <= kMaxDeviceBytes) return;
  give_up(ErrorKind::LimitExceeded, "the job's memory is too scattered to fit in {} MiB of pages",
          kMaxDeviceBytes >> 20);
}

}  // namespace

DeviceMemory::DeviceMemory(vulkan::Device& device, Job& job, Addressing addressing)
    : device_(&device),
      addressing_(addressing),
      images_(device, job.shaders[0].program.arch, job.memory) {
  if (addressing == Addressing::Direct) {
    place_directly(job);
  } else {
    place_by_page(job);
  }
  ByteVector image(buffer_->size());
  for (const auto& range : job.memory.ranges()) {
    std::ranges::copy(range.bytes, &image[offset_of(range.address)]);
  }
  buffer_->write(0, image);
}

void DeviceMemory::place_by_page(const Job& job) {
  u64 size = kSpareBytes;
  for (const auto& range : job.memory.ranges()) {
    const u64 first_page = range.address / kPageBytes * kPageBytes;
    if (spans_.empty() || first_page > spans_.back().end + kBridgedGap) {
      spans_.push_back({.address = first_page, .offset = size});
    }
    Span& span = spans_.back();
    span.end = align_up(range.end(), kPageBytes);
    size = span.offset + span.end - span.address;
  }
  check_room(size);
  buffer_.emplace(*device_, size);
}

void DeviceMemory::place_directly(Job& job) {
  if (!job.moved_to) refuse("direct addressing needs a kernel launch, whose addresses are free");
  constexpr u64 kAlignment = 4096;
  const auto ranges = job.memory.ranges();
  const u64 size = align_up(ranges.back().end() - ranges.front().address, kAlignment);
  buffer_.emplace(*device_, kSpareBytes + kAlignment + size + kAlignment);
  const u64 base = align_up(buffer_->address() + kSpareBytes, kAlignment);
  if (base + size > isa::traits_of(job.shaders[0].program.arch).address_mask()) {
    refuse("direct addressing needs device addresses that fit in the guest's");
  }
  spans_.push_back({.address = base, .end = base + size, .offset = base - buffer_->address()});
  Job moved = job.moved_to(base);
  moved.moved_to = job.moved_to;
  job = std::move(moved);
}

u64 DeviceMemory::offset_of(u64 address) const { return find({address, 1}).offset; }

VkDescriptorBufferInfo DeviceMemory::find(BufferRange range, u64 most) const {
  const u64 address = range.address & interp::AddressSpace::kAddressMask;
  const auto span = std::ranges::upper_bound(spans_, address, {}, &Span::end);
  if (span == spans_.end() || address < span->address || range.size == 0) {
    return {*buffer_, 0, kSpareBytes};
  }
  const u64 skipped = address - span->address;
  return {*buffer_, span->offset + skipped, std::min({range.size, span->end - address, most})};
}

CompileTarget DeviceMemory::target() const {
  return {.host = [device = device_](u32 vk_stage) { return device->host(vk_stage); },
          .layout = {.addressing = addressing_},
          .descriptor_sets = device_->limits().maxBoundDescriptorSets,
          .push_constant_bytes = device_->limits().maxPushConstantsSize,
          .is_slow_on_uniforms = relane_vk_is_old_lavapipe_(&device_->offers())};
}

CompileOptions DeviceMemory::with_bindable_ranges(CompileOptions options) const {
  options.can_bind = [this](BufferRange range) {
    const auto span = std::ranges::upper_bound(spans_, range.address, {}, &Span::end);
    if (span == spans_.end() || range.address < span->address) return false;
    return span + 1 == spans_.end() || span[1].address >= range.address + range.size;
  };
  return options;
}

std::vector<u64> DeviceMemory::build_page_table() const {
  std::vector<u64> table(u64{1} << kShape.directory_bits);
  const u64 device_address = buffer_->address();
  for (const Span& span : spans_) {
    for (u64 address = span.address; address < span.end; address += kPageBytes) {
      const u64 page = address / kPageBytes;
      if (table[page >> kLeafBits] == 0) {
        table[page >> kLeafBits] = table.size();
        check_room(table.size() * sizeof(u64));
        table.resize(table.size() + (u64{1} << kLeafBits));
      }
      table[table[page >> kLeafBits] + bit_field(page, 0, kLeafBits)] =
          device_address + span.offset + (address - span.address);
    }
  }
  return table;
}

VkDescriptorBufferInfo DeviceMemory::page_table() {
  if (!page_table_) {
    const std::vector<u64> table = build_page_table();
    page_table_.emplace(*device_, std::as_bytes(std::span(table)));
  }
  return page_table_->whole();
}

VkDescriptorBufferInfo DeviceMemory::gds() {
  if (!gds_) gds_.emplace(*device_, kGdsSize).clear();
  return gds_->whole();
}

void DeviceMemory::download(interp::AddressSpace& memory) {
  ByteVector image(buffer_->size());
  buffer_->read(0, image);
  for (const auto& range : memory.ranges()) {
    memory.store(range.address, {&image[offset_of(range.address)], range.bytes.size()});
  }
  images_.save(memory);
}

}  // namespace relane::runner
