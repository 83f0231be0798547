// The library leaves fixed-function register fields to its caller. For a job the runner is that
// caller, so here it applies each of them or refuses it.
#pragma once

#include "runner/draw_job.hpp"

namespace relane::runner {

/// Checks the program's state, and takes the wave size and workgroup size that its registers give.
/// `object` is what describes the program in the job file.
void settle_launch(const JsonValue& object, container::StoredShader& program);

/// Gives PA_SC_AA_CONFIG to a shader that lacks it and takes positions at the centroid.
void give_sample_count(const JsonValue& root, GuestShader& shader);

/// Takes a draw's topology from the job's key or its registers, and gives VGT_PRIMITIVE_TYPE to
/// each stage before the rasteriser that lacks it.
isa::PrimitiveType settle_topology(const JsonValue& root, std::span<GuestShader> shaders);

/// Takes the culling from the registers, and refuses state that no job draws with, unless the draw
/// takes the nearest.
void read_draw_registers(const JsonValue& root, const Job& job, DrawJob& draw);

/// CB_COLORn_INFO.NUMBER_TYPE, which numbers all but sRGB as a buffer does.
constexpr u32 color_number_type(isa::Format format) {
  return format.number == isa::NumberFormat::Srgb ? 6 : static_cast<u32>(format.number);
}

/// Refuses a CB_COLORn_INFO that says of a target what its format does not.
void check_target_registers(const Shader& pixel, u32 target, isa::Format format);

}  // namespace relane::runner
