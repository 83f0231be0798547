#pragma once

#include "ir/function.hpp"
#include "relane/error.hpp"
#include "relane/resources.hpp"
#include "resources/recipe.hpp"
#include "support/approximations.hpp"

namespace relane::resources {

/// Whether the back end can leave f16 arithmetic to the host.
enum class HalfType : u8 { Absent, IfExact };

/// The function as it is for the draws that give `key`. `recipe` was traced from it. Its images
/// and samplers are added to `bindings`.
Result<ir::Function> specialise(const ir::Function& function, const Recipe& recipe,
                                const VariantKey& key, const Host& host, const Layout& layout,
                                Approximations& approximations, std::vector<Binding>& bindings,
                                HalfType half_type);

}  // namespace relane::resources
