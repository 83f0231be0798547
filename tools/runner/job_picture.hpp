#pragma once

#include "runner/json_value.hpp"
#include "runner/png.hpp"

namespace relane::runner {

/// A name such as "8_8_8_8_unorm": AMD's data format, then its number format.
std::optional<isa::Format> find_texel_format(std::string_view name);
isa::Format read_texel_format(const JsonValue& name);

/// A memory range's "image": its width, height and format, which make the range a picture.
Picture read_picture(const JsonValue& image);

/// The texels of the PNG file that `file` names. They must fit `picture`, if that is filled in.
ByteVector read_png(const JsonValue& file, Picture& picture);

}  // namespace relane::runner
