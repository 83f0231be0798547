#include "isa/launch/register_files.hpp"

#include <algorithm>

namespace relane::isa {

RegisterFiles register_files_of(const Launch& launch) {
  const Traits& traits = traits_of(launch.arch);
  RegisterFiles files{.sgprs = traits.sgprs};
  // A caller that gives the register only for its float mode leaves this field zero.
  if (const u32 blocks = launch.vgpr_blocks) {
    const u32 block = launch.wave_size == 32 ? 8 : 4;
    const u32 granule = traits.vgpr_blocks_in_granule * block;
    files.vgprs = std::min(align_up((blocks + 1) * block, granule), kVectorRegisters);
  }
  return files;
}

}  // namespace relane::isa
