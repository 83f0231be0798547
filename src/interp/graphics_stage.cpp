#include "interp/graphics_stage.hpp"

#include <algorithm>

namespace relane::interp {

GraphicsStage::GraphicsStage(const BoundShader& bound, const isa::Launch& launch,
                             AddressSpace& memory, u64 step_limit)
    : bound_(bound),
      launch_(launch),
      lds_(launch.lds_bytes),
      machine_{.shader = bound.shader,
               .memory = memory,
               .code_address = bound.code_address,
               .lds = lds_,
               .graphics = this,
               .steps_left = step_limit} {}

Result<void> GraphicsStage::run(u32 lanes, u64 exec,
                                const std::function<u32(const isa::StageInput&, u32)>& initial) {
  Wave wave{.size = launch_.wave_size,
            .pc = bound_.code_address + bound_.shader.entry,
            .mode = launch_.mode.bits,
            .scratch = std::vector<std::byte>(size_t{launch_.scratch_bytes} * launch_.wave_size)};
  std::copy_n(bound_.user_data.begin(),
              std::min<size_t>(bound_.user_data.size(), launch_.user_sgpr_count),
              wave.sgprs.begin() + launch_.first_user_sgpr);
  for (const isa::StageInput& input : launch_.graphics.sgprs) {
    wave.sgprs[input.index] = initial(input, 0);
  }
  for (const isa::StageInput& input : launch_.graphics.vgprs) {
    for (u32 lane = 0; lane < lanes; ++lane) wave.vgprs[input.index][lane] = initial(input, lane);
  }
  wave.set_mask(Wave::kExec, exec);
  // Each wave is a workgroup of its own, so a barrier opens at once.
  while (wave.status != WaveStatus::Ended) {
    wave.status = WaveStatus::Running;
    if (auto ran = run_wave(machine_, wave); !ran) return ran;
  }
  return {};
}

}  // namespace relane::interp
