// The passes that take IR to what `generate` selects, in the order in which they run.
#pragma once

#include <functional>

#include "ir/access.hpp"
#include "ir/function.hpp"
#include "usc/register_map.hpp"

namespace relane::usc {

/// For AMD code that moves its weights by their derivatives before it interpolates. The hardware
/// has no weights, so the same sum is taken over the varying itself.
///
///     InterpolateJ (InterpolateI (i + x * ddx i)) (j + x * ddx j)      becomes      v + x * ddx v
ir::Function interpolate_without_weights(ir::Function function);

/// For AMD code: turns the image operations of a Vulkan host into the USC's own.
Result<ir::Function> lower_images(ir::Function function, RegisterMap& registers, u32 temporaries);

/// For AMD code: leaves nothing that crosses lanes but derivatives and shared memory.
ir::Function lower_lanes(const ir::Function& function);

/// Builds barriers, and the atomics that memory lacks, from mutexes.
///
/// Guarantees: no Barrier is left, and each atomic is one that the hardware has.
ir::Function expand_synchronisation(ir::Function function, RegisterMap& registers);

/// What a driver is to bind for the buffer that a space and an ir::Access::buffer name.
using BufferNamer = std::function<Placement(ir::Space, u32)>;

/// Gives registers to all that the shader reads from its driver.
///
/// Guarantees: push constants are StateWords. Access::buffer is the number of a buffer's first
/// shared register, and scratch memory is such a buffer, with the private arrays in it. An address
/// in shared memory is the number of a coefficient register. No offset needs rounding.
ir::Function place_state(const ir::Function& function, RegisterMap& registers,
                         u32 push_constant_bytes, const BufferNamer& name_buffer);

/// Spells out, in simpler IR, the operations that no group does.
///
/// Guarantees: no division, square root, trigonometry or rounding but Floor; no 64-bit arithmetic
/// but addition; no bit field of width 0. Floats keep Vulkan's precision.
ir::Function expand_operations(const ir::Function& function);

/// Moves what is the same for the whole draw out of `function`, which then finds it in shared
/// registers, and gives the function that puts it there. Gives none if there is nothing to gain.
std::optional<ir::Function> split_preamble(ir::Function& function, RegisterMap& registers);

}  // namespace relane::usc
