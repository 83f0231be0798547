#include "pipeline/identity.hpp"

#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <xxhash.h>

#include <array>

namespace relane {

u64 identify_shader(const Analysis::Contents& shader, u32 entry) {
  // Raise it when the words of a key change their meaning, so that stored keys go stale.
  constexpr u32 kKeyVersion = 2;
  const ir::Header& header = shader.function.header;
  const auto [x, y, z] = header.workgroup_size;
  const std::array state{kKeyVersion,
                         static_cast<u32>(shader.dialect.arch),
                         shader.dialect.wave_size,
                         static_cast<u32>(shader.stage),
                         static_cast<u32>(header.stage),
                         shader.pass,
                         entry - shader.code_begin,
                         x,
                         y,
                         z,
                         header.shared_bytes,
                         header.scratch_bytes,
                         header.mode,
                         shader.recipe.user_data_count};
  return XXH64(shader.code.data(), shader.code.size(), XXH64(state.data(), sizeof state, 0));
}

}  // namespace relane
