// The last two words of a key are a hash of the code that the shader calls, if it calls any.
#pragma once

#include <span>

#include "lift/flow/code_map.hpp"
#include "relane/resources.hpp"

namespace relane {

inline constexpr size_t kCalledCodeWords = 2;

/// Of the code that was analysed.
u64 hash_called_code(std::span<const lift::CalledCode> called);
/// Of as many bytes, from where this draw points.
u64 hash_called_code(std::span<const lift::CalledCode> called, const Draw& draw,
                     const GuestMemory& memory);

/// The key without that hash, which has to be the analysed code's.
Result<VariantKey> strip_called_code(std::span<const lift::CalledCode> called,
                                     const VariantKey& key);

}  // namespace relane
