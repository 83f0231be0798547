#include "lift/families.hpp"

#include "lift/alu/alu.hpp"
#include "lift/memory/memory.hpp"
#include "lift/stages/stage.hpp"

namespace relane::lift {
namespace {

void lift_by_family(Context& context, const isa::Instruction& instruction) {
  using isa::Family;
  const isa::OpcodeInfo& info = instruction.info();
  switch (info.family) {
    case Family::ScalarAlu:
      if (info.has(isa::kIndexedSrc) || info.has(isa::kIndexedDst)) {
        lift_indexed_move(context, instruction);
      } else if (!lift_scalar_logic(context, instruction)) {
        lift_scalar_alu(context, instruction);
      }
      break;
    case Family::ScalarCompare:
      if (!lift_mask_test(context, instruction)) lift_scalar_compare(context, instruction);
      break;
    case Family::SaveExec: lift_save_exec(context, instruction); break;

    case Family::VectorAlu:
      if (info.has(isa::kIndexedSrc) || info.has(isa::kIndexedDst)) {
        lift_indexed_move(context, instruction);
      } else {
        lift_vector_alu(context, instruction);
      }
      break;
    case Family::VectorCompare: lift_vector_compare(context, instruction); break;
    case Family::CrossLane: lift_cross_lane(context, instruction); break;

    case Family::Atomic:
    case Family::Load:
    case Family::Store:
      if (info.space == isa::Space::Lds) {
        lift_data_share(context, instruction);
      } else if (info.space == isa::Space::Image) {
        lift_image(context, instruction);
      } else {
        lift_memory(context, instruction);
      }
      break;

    case Family::Sample:
    case Family::ImageQuery: lift_image(context, instruction); break;
    case Family::RayIntersect: lift_ray_intersection(context, instruction); break;

    case Family::Interpolate: lift_interpolation(context, instruction); break;
    case Family::Export: lift_export(context, instruction); break;

    case Family::Hint: lift_cache_control(context, instruction); break;
    case Family::Control:
    case Family::System: lift_system(context, instruction); break;
  }
}

[[gnu::noinline]] void lift_with_dpp(Context& context, const isa::Instruction& instruction) {
  begin_dpp(context, instruction);
  lift_by_family(context, instruction);
  context.end_dpp();
}

}  // namespace

void lift_instruction(Context& context, const isa::Instruction& instruction) {
  const bool dpp = instruction.extension >= isa::Extension::Dpp &&
                   instruction.info().family != isa::Family::Hint;
  dpp ? lift_with_dpp(context, instruction) : lift_by_family(context, instruction);
}

}  // namespace relane::lift
