#pragma once

#include <optional>
#include <span>

#include "relane/resources.hpp"
#include "resources/recipe.hpp"

namespace relane::resources {

/// Today's key for the draws that gave `words` in the first release, whose keys fill version 1
/// caches. None if they can't have been this shader's.
std::optional<VariantKey> convert_first_key(const Recipe& recipe, std::span<const u32> words);

}  // namespace relane::resources
