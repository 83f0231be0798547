#include "resources/resolve/interleaving.hpp"

namespace relane::resources {

bool share_bindings(std::span<const u16> candidates, std::span<BufferRange> ranges,
                    std::span<u32> constants, std::span<u32> key, u32 max_bytes) {
  // Attributes of one array are close together among a shader's buffers.
  constexpr size_t kMostCompared = 32;
  const auto records = [&](size_t index) { return constants[2 * index]; };
  const auto base = [&](u32 index) { return ranges[index].address + constants[2 * index + 1]; };
  const auto stride_of = [&](u32 index) -> u32 {
    const BufferKey buffer = KeyLayout::buffer(key, index);
    const bool is_plain = buffer.mode() == BufferMode::Checked && ranges[index].size != 0 &&
                          (buffer.words[0] & isa::vsharp::SWIZZLE_ENABLE.mask()) == 0;
    return is_plain ? buffer.stride() : 0;
  };

  bool any = false;
  for (size_t i = 1; i < candidates.size(); ++i) {
    const u32 index = candidates[i];
    const u32 stride = KeyLayout::buffer(key, index).stride();
    const u64 own_base = base(index);
    for (size_t j = i - std::min(i, kMostCompared); j < i && stride != 0; ++j) {
      const u32 first = candidates[j];
      if (own_base - base(first) + stride - 1 >= u64{2} * stride - 1 ||
          records(index) - records(first) + 1 > 2 || stride_of(index) != stride ||
          stride_of(first) != stride || index - first > BufferKey::kFurthestShared ||
          KeyLayout::buffer(key, first).shares_back() != 0) {
        continue;
      }
      const u64 start = std::min(ranges[first].address, ranges[index].address);
      const u64 end = std::max(ranges[first].address + ranges[first].size,
                               ranges[index].address + ranges[index].size);
      if (end - start > max_bytes) continue;
      constants[2 * first + 1] = low_half(base(first) - start);
      ranges[first] = {start, end - start};
      BufferKey buffer = KeyLayout::buffer(key, index);
      buffer.share(index - first);
      KeyLayout::set_buffer(key, index, buffer);
      any = true;
      break;
    }
  }
  for (size_t i = 1; any && i < candidates.size(); ++i) {
    const u32 index = candidates[i];
    const BufferRange shared = ranges[index - KeyLayout::buffer(key, index).shares_back()];
    constants[2 * index + 1] = low_half(base(index) - shared.address);
    ranges[index] = shared;
  }
  return any;
}

}  // namespace relane::resources
