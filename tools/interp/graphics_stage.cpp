#include "interp/graphics_stage.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace relane::interp {

GraphicsStage::GraphicsStage(const BoundShader& bound, const isa::Launch& launch,
                             DrawMemory& memory, u64 step_limit)
    : bound_(bound),
      launch_(launch),
      lds_(std::max(launch.graphics.lds_bytes, launch.lds_bytes)),
      machine_{.shader = bound.shader,
               .memory = memory.guest,
               .code_address = bound.code_address,
               .lds = lds_,
               .gds = memory.gds,
               .graphics = this,
               .rings = &memory.rings,
               .steps_left = step_limit,
               .freedom = memory.freedom} {}

Result<void> GraphicsStage::admit(const Wave& wave, const isa::Instruction& instruction) {
  const isa::OpcodeInfo& info = instruction.info();
  if (machine_.lds.empty() && info.space == isa::Space::Lds && !instruction.gds &&
      info.family != isa::Family::CrossLane) {
    if (launch_.stage != isa::HardwareStage::Vs || launch_.graphics.tessellation) {
      return fail(ErrorKind::Unsupported,
                  "the shader has no LDS; SPI_SHADER_PGM_RSRC2_PS.EXTRA_LDS_SIZE and "
                  "SPI_SHADER_PGM_RSRC2_GS.LDS_SIZE allocate it, as does LDS_SIZE for LS or HS");
    }
    // No register allocates a vertex shader's.
    lds_.resize(isa::kMaxLdsBytes);
    machine_.lds = lds_;
  }
  if (auto allowed = check_withheld(wave, instruction); !allowed) return allowed;
  UnsetSgprs& unset = unset_[wave.index_in_group];
  if (!unset.all.any()) return {};
  // Scalar arithmetic hands an unset value on, and anything else uses it.
  const isa::ScalarUse use = isa::scalar_use(instruction, launch_.wave_size);
  if (!use.reads.meets(unset.all)) {
    unset.all -= use.writes;
  } else if (info.family == isa::Family::ScalarAlu) {
    if (unset.first_copied == nullptr) unset.first_copied = find_unset_input(unset, use.reads);
    use.writes.for_each([&](u32 sgpr) { unset.all.assign(sgpr, sgpr < Wave::kExec); });
  } else {
    const isa::StageInput* input = find_unset_input(unset, use.reads);
    return fail(ErrorKind::InvalidInput, "{}",
                isa::why_unset(input ? *input : *unset.first_copied));
  }
  return {};
}

/// A register that is withheld only in part holds a wave's number, and 0 serves for that.
Result<void> GraphicsStage::check_withheld(const Wave& wave, const isa::Instruction& instruction) {
  if (launch_.graphics.withheld.empty()) return {};
  isa::RegisterSet& written = written_[wave.index_in_group];
  isa::RegisterSet reads;
  isa::add_reads(instruction, launch_.wave_size, reads);
  reads -= written;
  for (const isa::WithheldInput& input : launch_.graphics.withheld) {
    const u32 number = input.index + (input.is_vgpr ? isa::RegisterSet::kFirstVgpr : 0);
    if (input.bits == 32 && reads.has(number)) return fail(ErrorKind::Unsupported, "{}", input.why);
  }
  isa::add_writes(instruction, launch_.wave_size, written);
  return {};
}

const isa::StageInput* GraphicsStage::find_unset_input(const UnsetSgprs& unset,
                                                       const isa::ScalarSet& among) const {
  for (const isa::StageInput& input : launch_.graphics.sgprs) {
    if (input.kind == isa::InputKind::Unset && unset.all.has(input.index) && among.has(input.index))
      return &input;
  }
  return nullptr;
}

u32 GraphicsStage::clamped(const isa::StageInput& input, u32 value) const {
  const auto& clamp = launch_.graphics.index_clamp;
  if (!clamp || input.kind != isa::InputKind::VertexIndex) return value;
  const isa::GivenRegisters registers(shader());
  return std::min(std::max(value, registers.get(clamp->least)), registers.get(clamp->most, ~0U));
}

Wave GraphicsStage::start_wave(u32 index, const InitialValue& sgpr) {
  Wave wave{.size = launch_.wave_size,
            .pc = bound_.code_address + bound_.shader.entry,
            .files = isa::register_files_of(launch_),
            .first_shared_vgpr = launch_.first_shared_vgpr,
            .apertures = isa::traits_of(launch_.arch).apertures,
            .mode = launch_.mode.bits,
            .scratch = std::vector<std::byte>(size_t{launch_.scratch_bytes} * launch_.wave_size),
            .index_in_group = index};
  std::copy_n(bound_.user_data.begin(),
              std::min<size_t>(bound_.user_data.size(), launch_.user_sgpr_count),
              wave.sgprs.begin() + launch_.first_user_sgpr);
  for (const isa::StageInput& input : launch_.graphics.sgprs) {
    const bool is_unset = input.kind == isa::InputKind::Unset;
    wave.sgprs[input.index] = is_unset ? 0 : sgpr(input, index);
    unset_[index].all.assign(input.index, is_unset);
    if (input.kind == isa::InputKind::RingOffset)
      wave.ring_marks.mark_sgpr(input.index, static_cast<isa::Ring>(input.argument));
  }
  return wave;
}

Result<void> GraphicsStage::run(u32 threads, u64 exec, const InitialValue& sgpr,
                                const InitialValue& vgpr) {
  const u32 size = launch_.wave_size;
  std::ranges::fill(lds_, std::byte{});
  unset_.assign(divide_up(threads, size), {});
  written_.assign(unset_.size(), {});
  std::vector<Wave> waves;
  for (u32 first = 0; first < threads; first += size) {
    Wave& wave = waves.emplace_back(start_wave(first / size, sgpr));
    const u32 lanes = std::min(size, threads - first);
    for (const isa::StageInput& input : launch_.graphics.vgprs) {
      for (u32 lane = 0; lane < lanes; ++lane)
        wave.vgprs[input.index][lane] = clamped(input, vgpr(input, first + lane));
    }
    wave.set_mask(Wave::kExec, exec & ~u64{0} >> (kMaxLanes - lanes));
  }
  return run_workgroup(machine_, waves);
}

}  // namespace relane::interp
