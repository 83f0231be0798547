// The objects that ROCm's OpenCL library expects an image or sampler argument to point to.
#pragma once

#include "runner/png.hpp"

namespace relane::runner {

/// A 2D image's T#, then its channel type, channel order and width.
ByteVector image_object(const Picture& picture, u64 texels, Arch arch);

/// An S#, from words such as "linear,repeat,unnormalized". Throws std::invalid_argument.
ByteVector sampler_object(std::string_view options);

}  // namespace relane::runner
