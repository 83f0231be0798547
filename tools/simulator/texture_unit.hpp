// What `smp` does for one lane.
#pragma once

#include "interp/address_space.hpp"
#include "usc/descriptors.hpp"

namespace relane::simulator {

using TextureWords = std::array<u32, 16>;

struct TextureRequest {
  usc::SampleControl control;
  usc::StateWords image{};
  usc::StateWords sampler{};
  TextureWords data{};
  /// How the coordinates change across the quad, in x and in y.
  std::array<std::array<double, 3>, 2> quad_gradients{};
};

/// An error's message says what the program did, as "samples ...".
Result<TextureWords> use_texture_unit(const TextureRequest& request, interp::AddressSpace& memory);

}  // namespace relane::simulator
