#pragma once

#include <map>
#include <string>

#include "container/container.hpp"
#include "support/bytes.hpp"

namespace relane::container {

/// What a code object's MessagePack note says of each kernel, by its descriptor's symbol.
Result<std::map<std::string, Kernel>> read_metadata(Bytes note);

}  // namespace relane::container
