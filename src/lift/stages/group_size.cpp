#include "lift/stages/group_size.hpp"

#include <bit>

#include "ir/draw_value.hpp"
#include "isa/launch/given_registers.hpp"

namespace relane::lift {
namespace {

using ir::Op;
using ir::Value;

Value side_of_group(ir::Builder& b, const Shader& shader, const isa::Launch& launch, u32 axis) {
  const u32 size = launch.workgroup_size[axis];
  const Value full = b.constant(size);
  if (size == 1 || launch.last_groups == isa::LastGroups::Full) return full;
  Value group = b.op_imm(Op::GroupId, axis);
  if (launch.last_groups == isa::LastGroups::Remainder) {
    const auto field = ir::DrawField{static_cast<u32>(ir::DrawField::DimensionX) + axis};
    const Value threads = ir::draw_field(b, field);
    return b.op(Op::MinU, b.sub(threads, b.op(Op::MinU, b.mul(group, size), threads)), full);
  }
  const auto of_draw = [&](Register of_x) {
    const Register address = isa::register_after(of_x, axis);
    return ir::draw_register(b, address, isa::GivenRegisters(shader).constant(address));
  };
  constexpr isa::Field kPartial = isa::fields::COMPUTE_NUM_THREAD_X::NUM_THREAD_PARTIAL;
  const Value partial = b.field(of_draw(kPartial.address), kPartial.first, kPartial.width);
  const Value last = b.select(b.below(b.add(partial, ~0U), size), partial, full);
  if (launch.heeds_start) group = b.sub(group, of_draw(Register::ComputeStartX));
  return b.select(b.eq(b.add(group, 1), b.op_imm(Op::GroupCount, axis)), last, full);
}

}  // namespace

GroupSize::GroupSize(ir::Builder& builder, const Shader& shader, const isa::Launch& launch)
    : b_(builder), launch_(launch) {
  for (u32 axis = 0; axis < 3; ++axis) sides_[axis] = side_of_group(b_, shader, launch, axis);
}

Value GroupSize::threads() const {
  return b_.op(Op::Mul, b_.op(Op::Mul, sides_[0], sides_[1]), sides_[2]);
}

Value GroupSize::waves() const {
  return b_.shr(b_.add(threads(), launch_.wave_size - 1), std::countr_zero(launch_.wave_size));
}

Value GroupSize::thread_id(u32 axis) const {
  const auto& size = launch_.workgroup_size;
  if (size[axis] == launch_.threads_per_group()) return b_.op_imm(Op::LocalId, axis);
  const auto divisor = [&](u32 which) { return b_.op(Op::MaxU, sides_[which], b_.constant(1)); };
  Value id = b_.op(Op::LocalIndex);
  u32 rest = launch_.threads_per_group();
  for (u32 before = 0; before < axis; ++before) {
    if (size[before] > 1) id = b_.op(Op::DivU, id, divisor(before));
    rest /= size[before];
  }
  return rest == size[axis] ? id : b_.op(Op::RemU, id, divisor(axis));
}

}  // namespace relane::lift
