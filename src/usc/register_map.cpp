#include "usc/register_map.hpp"

#include <algorithm>
#include <tuple>

#include "support/error.hpp"
#include "usc/descriptors.hpp"

namespace relane::usc {
namespace {

const Placement* find_placed(const std::vector<Placement>& placed, const Placement& wanted) {
  const auto name = [](const Placement& each) {
    return std::tie(each.content, each.location, each.component, each.set, each.binding,
                    each.element, each.unsized);
  };
  const auto found = std::ranges::find(placed, name(wanted), name);
  return found == placed.end() ? nullptr : &*found;
}

}  // namespace

u32 RegisterMap::place(const Placement& wanted) {
  const Placement* known = find_placed(layout_, wanted);
  return known != nullptr ? known->first : append(wanted);
}

u32 RegisterMap::place_array(Placement wanted, u32 elements) {
  const Placement* known = find_placed(arrays_, wanted);
  if (known != nullptr) return known->first;
  wanted.first = used(wanted.file);
  arrays_.push_back(wanted);
  for (; wanted.element < elements && !error_; ++wanted.element) append(wanted);
  return wanted.first;
}

u32 RegisterMap::append(Placement wanted) {
  // Beyond what a shader may declare, compute has room for ids, barriers and subgroup operations.
  constexpr u32 kComputeCoefficients = kSharedMemoryBytes / 4 + 2 * kDirectRegisterCount;
  constexpr std::array kNames{"vertex input", "coefficient", "shared", "vertex output",
                              "pixel output"};
  const std::array sizes{kVertexInputCount,
                         is_compute_ ? kComputeCoefficients : kDirectRegisterCount, kSharedCount,
                         kVertexOutputCount, kPixelOutputCount};
  const auto file = static_cast<u32>(wanted.file);
  if (!error_ && wanted.count > sizes[file] - used_[file]) {
    error_ = fail(ErrorKind::LimitExceeded, "the shader needs more than {} {} registers",
                  sizes[file], kNames[file])
                 .value();
  }
  if (error_) return 0;
  wanted.first = used_[file];
  used_[file] += wanted.count;
  layout_.push_back(wanted);
  return wanted.first;
}

Placement descriptor_placement(Content content) {
  u32 count = content == Content::Buffer ? kBufferWords : 0;
  const bool combined = content == Content::CombinedImageSampler;
  if (combined || content == Content::Image) count += image_state::kWords;
  if (combined || content == Content::Sampler) count += sampler_state::kWords;
  return {.file = RegisterFile::Shared, .count = count, .content = content};
}

}  // namespace relane::usc
