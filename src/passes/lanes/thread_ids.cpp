#include "passes/lanes/thread_ids.hpp"

#include <bit>

namespace relane::passes {

using ir::Op;
using ir::Value;

Value ThreadIds::wave_id() {
  if (shape_.grouping != ir::Grouping::Workgroup || wave_count() == 1) return b_.constant(0);
  return b_.op(shape_.invocations == 1 ? Op::LocalIndex : Op::WaveId);
}

Value ThreadIds::local_index(Value lane) {
  return b_.add(b_.mul(wave_id(), shape_.wave_size), lane);
}

Value ThreadIds::local_id(u32 axis, Value lane) {
  const auto& size = guest_.workgroup_size;
  Value id = local_index(lane);
  u32 rest = guest_.thread_count();
  for (u32 i = 0; i < axis; ++i) {
    id = std::has_single_bit(size[i]) ? b_.shr(id, std::countr_zero(size[i]))
                                      : b_.op(Op::DivU, id, b_.constant(size[i]));
    rest /= size[i];
  }
  if (rest == size[axis] && guest_.thread_count() % shape_.wave_size == 0) return id;
  return std::has_single_bit(size[axis]) ? b_.bit_and(id, size[axis] - 1)
                                         : b_.op(Op::RemU, id, b_.constant(size[axis]));
}

Value ThreadIds::is_launched(Value lane) {
  return b_.below(local_index(lane), guest_.thread_count());
}

std::optional<bool> ThreadIds::are_launched(u32 first, u32 end) const {
  const u32 threads = guest_.thread_count();
  if (end <= threads - (wave_count() - 1) * shape_.wave_size) return true;
  if (wave_count() == 1 && first >= threads) return false;
  return std::nullopt;
}

}  // namespace relane::passes
