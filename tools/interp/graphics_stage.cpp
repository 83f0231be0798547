#include "interp/graphics_stage.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace relane::interp {

GraphicsStage::GraphicsStage(const BoundShader& bound, const isa::Launch& launch,
                             AddressSpace& memory, std::span<std::byte> gds, u64 step_limit)
    : bound_(bound),
      launch_(launch),
      lds_(launch.graphics.lds_bytes),
      machine_{.shader = bound.shader,
               .memory = memory,
               .code_address = bound.code_address,
               .lds = lds_,
               .gds = gds,
               .graphics = this,
               .steps_left = step_limit} {}

Result<void> GraphicsStage::admit(const isa::Instruction& instruction) {
  const isa::OpcodeInfo& info = instruction.info();
  if (lds_.empty() && info.space == isa::Space::Lds && !instruction.gds &&
      info.family != isa::Family::CrossLane) {
    return fail(ErrorKind::Unsupported,
                "the shader has no LDS; SPI_SHADER_PGM_RSRC2_PS.EXTRA_LDS_SIZE and "
                "SPI_SHADER_PGM_RSRC2_GS.LDS_SIZE allocate it");
  }
  if (!unset_.any()) return {};
  // Scalar arithmetic hands an unset value on, and anything else uses it.
  const isa::ScalarUse use = isa::scalar_use(instruction, launch_.wave_size);
  if (!use.reads.meets(unset_)) {
    unset_ -= use.writes;
  } else if (info.family == isa::Family::ScalarAlu) {
    if (first_unset_ == nullptr) first_unset_ = find_unset_input(use.reads);
    use.writes.for_each([&](u32 sgpr) { unset_.assign(sgpr, sgpr < Wave::kExec); });
  } else {
    const isa::StageInput* input = find_unset_input(use.reads);
    return fail(ErrorKind::InvalidInput, "{}", isa::why_unset(input ? *input : *first_unset_));
  }
  return {};
}

const isa::StageInput* GraphicsStage::find_unset_input(const isa::ScalarSet& among) const {
  for (const isa::StageInput& input : launch_.graphics.sgprs) {
    const bool unset = input.kind == isa::InputKind::Unset && unset_.has(input.index);
    if (unset && among.has(input.index)) return &input;
  }
  return nullptr;
}

Result<void> GraphicsStage::run(u32 lanes, u64 exec,
                                const std::function<u32(const isa::StageInput&, u32)>& initial) {
  Wave wave{.size = launch_.wave_size,
            .pc = bound_.code_address + bound_.shader.entry,
            .files = isa::register_files_of(launch_),
            .first_shared_vgpr = launch_.first_shared_vgpr,
            .apertures = isa::traits_of(launch_.arch).apertures,
            .mode = launch_.mode.bits,
            .scratch = std::vector<std::byte>(size_t{launch_.scratch_bytes} * launch_.wave_size)};
  std::copy_n(bound_.user_data.begin(),
              std::min<size_t>(bound_.user_data.size(), launch_.user_sgpr_count),
              wave.sgprs.begin() + launch_.first_user_sgpr);
  std::ranges::fill(lds_, std::byte{});
  unset_ = {};
  for (const isa::StageInput& input : launch_.graphics.sgprs) {
    wave.sgprs[input.index] = input.kind == isa::InputKind::Unset ? 0 : initial(input, 0);
    unset_.assign(input.index, input.kind == isa::InputKind::Unset);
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
