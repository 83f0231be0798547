#include "relane/program.hpp"

#include "pipeline/analysis.hpp"

namespace relane {

std::string_view route_name(Route route) {
  constexpr std::string_view kNames[] = {"fast", "mesh", "compute"};
  return route <= Route::Compute ? kNames[static_cast<u32>(route)] : "unknown";
}

std::array<u32, 3> pass_size(const Program& program, u32 pass, const Draw& draw) noexcept {
  if (pass < program.passes.size() && program.passes[pass].kind == PassKind::GuestDispatch) {
    std::array<u32, 3> groups = draw.dimensions;
    for (u32 axis = 0; axis < 3 && program.sizes; ++axis) {
      const u32 each = program.sizes->dimensions_of_group[axis];
      groups[axis] = low_half(divide_up<u64>(groups[axis], each));
    }
    return groups;
  }
  if (!program.sizes || pass >= std::min(program.passes.size(), program.sizes->passes.size()))
    return {};
  return program.sizes->of_pass(program.passes[pass], pass, draw);
}

u64 ring_bytes(const Program& program, const Draw& draw) noexcept {
  return program.sizes ? program.sizes->of_rings(draw) : 0;
}

}  // namespace relane
