#include "ir/draw_value.hpp"
#include "ir/memory.hpp"
#include "lift/families.hpp"
#include "lift/stages/group_size.hpp"
#include "lift/stages/stage.hpp"

namespace relane::lift {
namespace {

using ir::Op;

void start_compute_wave(Context& context) {
  ir::Builder& b = context.b;
  const isa::Launch& launch = context.launch;
  for (u32 axis = 0; axis < 3; ++axis) {
    if (const auto sgpr = launch.group_id_sgpr[axis]) {
      context.set_scalar(*sgpr, b.op_imm(Op::GroupId, axis));
    }
  }
  std::optional<GroupSize> partial;
  if (launch.last_groups != isa::LastGroups::Full) partial.emplace(b, context.shader, launch);
  if (launch.group_size_sgpr) {
    const ir::Value wave = launch.waves_per_group() > 1 ? b.op(Op::WaveId) : b.constant(0);
    // Field by field, so that reading one of them folds.
    const auto with = [&](ir::Value word, ir::Value field, u32 first, u32 count) {
      return b.op(Op::Insert, word, field, b.constant(first), b.constant(count));
    };
    ir::Value value = with(b.shl(wave, 6), b.constant(launch.waves_per_group()), 0, 6);
    if (test_bit(launch.group_size_value(1), 20)) value = with(value, wave, 20, 5);
    value = with(value, b.select(b.eq(wave, 0), b.constant(1), b.constant(0)), 31, 1);
    if (partial) value = b.add(value, b.add(partial->waves(), 0 - launch.waves_per_group()));
    if (launch.appends_in_order) {
      const ir::Value place = b.add(b.mul(ir::group_number(b), launch.waves_per_group()), wave);
      value = b.op(Op::Insert, value, place, b.constant(isa::kOrderedPlace.first),
                   b.constant(isa::kOrderedPlace.width));
    }
    context.set_scalar(*launch.group_size_sgpr, value);
  }

  const bool full_waves = !partial && launch.threads_per_group() % launch.wave_size == 0;
  context.initial_exec = full_waves ? ir::Builder::kTrue : b.op(Op::Launched);
  context.registers.set_mask(isa::kExecLo, context.initial_exec);
  for (u32 axis = 0; axis < launch.thread_id_vgprs; ++axis) {
    if (launch.workgroup_size[axis] == 1) continue;
    context.set_vector(axis, partial ? partial->thread_id(axis) : b.op_imm(Op::LocalId, axis));
  }
}

ir::Value user_data_word(ir::Builder& b, const isa::Launch& launch, u32 word) {
  if (word == launch.start_instance_word) return ir::draw_field(b, ir::DrawField::StartInstance);
  if (word == launch.first_vertex_word) return ir::draw_field(b, ir::DrawField::FirstVertex);
  return b.append_folded({.op = Op::UserData, .type = ir::kB32, .imm = word});
}

}  // namespace

void start_wave(Context& context) {
  const isa::Launch& launch = context.launch;
  for (u32 i = 0; i < launch.user_sgpr_count; ++i) {
    context.set_scalar(launch.first_user_sgpr + i, user_data_word(context.b, launch, i));
  }
  if (launch.stage == isa::HardwareStage::Cs) {
    start_compute_wave(context);
  } else {
    start_graphics_wave(context);
  }
}

}  // namespace relane::lift
