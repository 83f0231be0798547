// A program is the shaders that one draw or dispatch runs, in the order in which it runs them.
// Each is a part. `analyse` and `emit` are these calls for a program of one part.
#pragma once

#include <span>
#include <vector>

#include "relane/relane.hpp"

namespace relane {

/// An analysis for each part, which is resolved with that part's own user data. Several parts must
/// be a vertex shader and a pixel shader of one architecture. `Error::part` says which one failed.
RELANE_API Result<std::vector<Analysis>> analyse_program(std::span<const Shader> parts,
                                                         const AnalyseOptions& options = {});

/// A module for each part, from a key and options for each. The modules link: each declares all
/// that the next one reads, and it is an error if two claim one binding or push constant.
RELANE_API Result<std::vector<Module>> emit_program(std::span<const Analysis> parts,
                                                    std::span<const VariantKey> keys,
                                                    std::span<const EmitOptions> options);

}  // namespace relane
