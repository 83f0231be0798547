#include "runner/usc_memory.hpp"

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "interp/machine.hpp"
#include "runner/failure.hpp"
#include "runner/usc_formats.hpp"

namespace relane::runner {
namespace {

constexpr simulator::TwiddledTexels::Storage kWithLevels{.has_levels = true};

u32 lod_limit(float lod) {
  return static_cast<u32>(std::clamp(std::round(lod * usc::kLodLimitSteps), 0.0F,
                                     float{usc::sampler_state::kHighestLod}));
}

usc::image_state::Type usc_image_type(const UscView& wanted) {
  using enum usc::image_state::Type;
  if (wanted.is_buffer) return Rows;
  // By VkImageViewType. To a store or a load, a cube is an array of faces.
  constexpr std::array kTypes{D1, D2, D3, Cube, D1, D2, Cube};
  const usc::image_state::Type type = kTypes.at(wanted.view.vk_view_type);
  return type == Cube && wanted.is_storage ? D2 : type;
}

void set_selects(usc::StateWords& state, const UscFormat& format, const ImageView& view) {
  using enum usc::image_state::Select;
  for (u32 i = 0; i < 4; ++i) {
    const u32 wanted = view.vk_swizzle[i];
    usc::image_state::kSelects[i].set(state,
                                      wanted == VK_COMPONENT_SWIZZLE_ZERO  ? Zero
                                      : wanted == VK_COMPONENT_SWIZZLE_ONE ? One
                                      : wanted == VK_COMPONENT_SWIZZLE_IDENTITY
                                          ? format.selects[i]
                                          : format.selects.at(wanted - VK_COMPONENT_SWIZZLE_R));
  }
}

void check_limits(const UscView& wanted) {
  using namespace usc::image_state;
  const isa::ImageDescriptor& image = wanted.stored;
  const u32 widest = 1U << (kExtent[1].width + (wanted.is_buffer ? kBufferRowLog2 : 0));
  if (image.extent[0] > widest || image.extent[1] - 1 > kExtent[1].mask() ||
      std::max(image.extent[2], wanted.view.layers) - 1 > kExtent[2].mask() || image.samples > 8) {
    give_up(ErrorKind::LimitExceeded, "the image at {:#x} is larger than a PowerVR's",
            image.address);
  }
}

}  // namespace

BufferRange UscMemory::allocate(u64 size) {
  // With a gap on each side, so that a stray access is still an error.
  constexpr u64 kGap = 1 << 20;
  size = std::max<u64>(size, 4);
  if (size > kMaxJobBytes) {
    give_up(ErrorKind::LimitExceeded, "the simulator needs over {} MiB for this job",
            kMaxJobBytes >> 20);
  }
  u64 address = 0xe0'0000'0000;
  for (const auto& range : job_.memory.ranges()) {
    if (range.address < address + size + kGap && address < range.end() + kGap) {
      address = align_up(range.end() + kGap, kGap);
    }
  }
  job_.map(address, ByteVector(size));
  return {address, size};
}

BufferRange UscMemory::upload(std::span<const u32> words, u64 least_bytes) {
  const BufferRange range = allocate(std::max<u64>(words.size_bytes(), least_bytes));
  job_.memory.store(range.address, std::as_bytes(words));
  return range;
}

BufferRange UscMemory::gds() {
  if (gds_.size == 0) gds_ = allocate(interp::kGdsBytes);
  return gds_;
}

UscMemory::Copy& UscMemory::copy_of(const isa::ImageDescriptor& stored) {
  // Views that differ in their format, levels or layers share a copy.
  isa::ImageDescriptor whole{
      .address = stored.address,
      .type = stored.type == isa::ImageType::D3 ? stored.type : isa::ImageType::D2Array,
      .format = {isa::DataFormat::D8},
      .extent = stored.extent,
      .levels = static_cast<u32>(std::bit_width(std::ranges::max(stored.extent))),
      .layers = stored.total_layers,
      .total_layers = stored.total_layers,
      .samples = stored.samples};
  using enum isa::DataFormat;
  for (const isa::DataFormat data : {D16, D32, D32_32, D32_32_32, D32_32_32_32}) {
    if (isa::texel_block(data).bytes == isa::texel_block(stored.format.data).bytes) {
      whole.format.data = data;
    }
  }
  const auto found = std::ranges::find(copies_, whole, &Copy::stored);
  if (found != copies_.end()) return *found;
  Copy& copy = copies_.emplace_back(Copy{whole, whole});
  const u64 layer = simulator::TwiddledTexels(whole, kWithLevels, job_.memory).layer_bytes();
  const BufferRange range = allocate(layer * whole.layers);
  copy.twiddled.address = range.address;
  copy.original.resize(range.size);
  return copy;
}

/// Calls `visit(address in the job, offset in the copy, bytes)`.
template <typename Visit>
void UscMemory::for_each_texel(const Copy& copy, u32 level, const Visit& visit) {
  const simulator::TwiddledTexels twiddled(copy.twiddled, kWithLevels, job_.memory);
  const isa::LinearLevel linear = isa::linear_level(copy.stored, level);
  u64 address = linear.address;
  for (u32 z = 0; z < linear.extent[2] * copy.stored.layers; ++z) {
    for (u32 sample = 0; sample < copy.stored.samples; ++sample) {
      for (u32 y = 0; y < linear.extent[1]; ++y) {
        for (u32 x = 0; x < linear.extent[0]; ++x, address += twiddled.bytes()) {
          visit(address, *twiddled.address_of({x, y, z, level, sample}) - copy.twiddled.address,
                twiddled.bytes());
        }
      }
    }
  }
}

std::vector<u32> UscMemory::describe(const UscView& wanted) {
  using namespace usc::image_state;
  const ImageView& view = wanted.view;
  const UscFormat format = usc_format(view.vk_format);
  check_limits(wanted);
  isa::ImageDescriptor stored = wanted.stored;
  stored.format = simulator::layout_of(format.format);
  Copy& copy = copy_of(stored);
  const u32 end_level = std::min(view.base_level + view.levels, copy.stored.levels);
  for (u32 level = view.base_level; level < end_level; ++level) {
    if (wanted.is_storage) copy.written |= 1U << level;
    if (test_bit(copy.uploaded, level)) continue;
    copy.uploaded |= 1U << level;
    const std::span<std::byte> twiddled = job_.memory.from(copy.twiddled.address);
    for_each_texel(copy, level, [&](u64 address, u64 offset, u32 bytes) {
      job_.memory.load(address, twiddled.subspan(offset, bytes));
      std::memcpy(&copy.original[offset], &twiddled[offset], bytes);
    });
  }

  const simulator::TwiddledTexels texels(copy.twiddled, kWithLevels, job_.memory);
  // A storage image is described as its one level alone.
  const u32 top_level = wanted.is_storage ? view.base_level : 0;
  std::array<u32, 3> extent = stored.level_extent(top_level);
  const bool is_cube = view.vk_view_type == VK_IMAGE_VIEW_TYPE_CUBE ||
                       view.vk_view_type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
  if (stored.type != isa::ImageType::D3) extent[2] = std::max(view.layers / (is_cube ? 6 : 1), 1U);

  usc::StateWords state{};
  kType.set(state, usc_image_type(wanted));
  kFormat.set(state, format.format);
  kGamma.set(state, format.is_srgb && !wanted.is_storage);
  set_selects(state, format, view);
  kAddress.set(state, (copy.twiddled.address + view.base_layer * texels.layer_bytes() +
                       texels.level_offset(top_level)) /
                          4);
  if (wanted.is_buffer) {
    constexpr u32 kRow = 1U << kBufferRowLog2;
    kExtent[0].set(state, kRow - 1);
    kExtent[1].set(state, divide_up(extent[0], kRow) - 1);
    kLastOfRow.set(state, kRow - 1);
    kRowLevels.set(state, 1);
  } else {
    for (u32 axis = 0; axis < 3; ++axis) kExtent[axis].set(state, extent[axis] - 1);
    kLeastLod.set(state, lod_limit(view.min_lod));
    kSamplesLog2.set(state, std::countr_zero(stored.samples));
    kLevels.set(state, end_level - std::min(view.base_level, end_level));
    kHasLevels.set(state, 1);
    kBaseLevel.set(state, view.base_level - top_level);
  }
  std::vector<u32> words(state.begin(), state.end());
  words.resize(kWords);
  words[kLayerBytes] = low_half(texels.layer_bytes());
  words[kBufferTexels] = wanted.is_buffer ? extent[0] : 0;
  words[kPacking] = format.packing;
  return words;
}

void UscMemory::save_images() {
  for (const Copy& copy : copies_) {
    const Bytes twiddled = job_.memory.from(copy.twiddled.address);
    for (u32 level = 0; level < copy.stored.levels; ++level) {
      if (!test_bit(copy.written, level)) continue;
      for_each_texel(copy, level, [&](u64 address, u64 offset, u32 bytes) {
        if (std::memcmp(&copy.original[offset], &twiddled[offset], bytes) == 0) return;
        job_.memory.store(address, twiddled.subspan(offset, bytes));
      });
    }
  }
}

std::vector<u32> describe_usc_sampler(const SamplerState& sampler) {
  using namespace usc::sampler_state;
  if (sampler.vk_reduction_mode != 0 ||
      sampler.vk_border_color > VK_BORDER_COLOR_INT_OPAQUE_WHITE) {
    give_up(ErrorKind::Unsupported, "the simulator has no min or max filters, or custom borders");
  }
  const auto state_with = [&](u32 mag, u32 min, u32 mip) {
    // By VkSamplerAddressMode.
    constexpr std::array kModes{AddressMode::Repeat, AddressMode::Flip, AddressMode::Edge,
                                AddressMode::Border, AddressMode::FlipOnce};
    usc::StateWords state{};
    kBias.set(state, std::clamp<i64>(kNoBias + std::lround(sampler.lod_bias * 256), 0, 8191));
    kLeastLod.set(state, lod_limit(sampler.min_lod));
    kMostLod.set(state, lod_limit(sampler.max_lod));
    kAnisotropyLog2.set(state, std::bit_width(static_cast<u32>(sampler.max_anisotropy) / 2));
    kLinearMag.set(state, mag);
    kLinearMin.set(state, min);
    kLinearMip.set(state, mip);
    for (u32 axis = 0; axis < 3; ++axis) {
      kAddressModes[axis].set(state, kModes.at(sampler.vk_address_mode[axis]));
    }
    kBorder.set(state, sampler.vk_border_color);
    kKeepsCubeSeams.set(state, !sampler.seamless_cube);
    return state;
  };
  std::vector<u32> words(kWords);
  std::ranges::copy(
      state_with(sampler.vk_mag_filter, sampler.vk_min_filter, sampler.vk_mipmap_mode),
      words.begin());
  words[kCompareOp] = sampler.vk_compare_op;
  std::ranges::copy(state_with(1, 1, 0), words.begin() + kGatherState);
  return words;
}

}  // namespace relane::runner
