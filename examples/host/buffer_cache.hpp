// The GPU's copy of guest memory, which starts empty. A page comes in when a binding covers it, or
// after a shader has faulted on it.
#pragma once

#include <map>
#include <relane/resources.hpp>

#include "console.hpp"
#include "gpu.hpp"

namespace example {

/// Guest memory stays as it was until `commit`, so work that faulted can be run again. relane reads
/// through the cache, which knows what the GPU has yet to write.
class BufferCache final : public relane::GuestMemory {
 public:
  static constexpr relane::PageTableShape kShape{
      .address_bits = 40, .page_bits = Ram::kPageBits, .directory_bits = 14};

  BufferCache(Gpu& gpu, Ram& ram);

  relane::ReadStatus read(std::uint64_t address, std::span<std::byte> out) const noexcept override;
  std::uint64_t version(std::uint64_t address, std::uint64_t size) const noexcept override;

  /// Brings in as much of the range as the guest has mapped.
  VkDescriptorBufferInfo find(relane::BufferRange range);
  /// Says that work which is being recorded writes the range.
  void give_to_gpu(relane::BufferRange range);
  const Buffer& page_table() const { return page_table_; }
  const Buffer& faults() const { return faults_; }

  /// Before work is recorded: copies the pages that the CPU has changed.
  void refresh();
  /// After it has run. If it faulted, this brings the pages in, drops all that the GPU wrote and
  /// returns false. If not, it copies what the GPU wrote to guest memory.
  bool commit();
  std::uint32_t pages_faulted_in() const { return pages_faulted_in_; }

 private:
  bool gpu_owns(std::uint64_t address, std::uint64_t size) const;
  std::span<std::byte> copy_of(std::uint64_t page) const;
  void set_entry(std::uint64_t index, std::uint64_t value);
  void bring_in(std::uint64_t page);
  bool handle_faults();

  Ram& ram_;
  /// Each page has its place here, so that any range can be bound. A console's worth of memory
  /// would want a sparse buffer.
  Buffer pages_;
  Buffer page_table_;
  Buffer faults_;
  Buffer zeroes_;
  /// For each page that is in, `Ram::written_at` as of its copy.
  std::map<std::uint64_t, std::uint64_t> resident_;
  std::vector<relane::BufferRange> gpu_owned_;
  std::uint32_t pages_faulted_in_ = 0;
};

}  // namespace example
