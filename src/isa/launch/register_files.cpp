#include "isa/launch/register_files.hpp"

#include <algorithm>

namespace relane::isa {

RegisterFiles register_files_of(const Launch& launch) {
  RegisterFiles files{.sgprs = is_gfx10(launch.arch) ? kVccLo : kFlatScratchLo};
  // A caller that gives the register only for its float mode leaves this field zero.
  if (const u32 blocks = bit_field(launch.rsrc1, 0, 6)) {
    const u32 block = launch.wave_size == 32 ? 8 : 4;
    const u32 granule = launch.arch == Arch::Gfx1030 ? 2 * block : block;
    files.vgprs = std::min(align_up((blocks + 1) * block, granule), kVectorRegisters);
  }
  return files;
}

}  // namespace relane::isa
