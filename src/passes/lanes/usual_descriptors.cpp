#include "passes/lanes/usual_descriptors.hpp"

#include "isa/image_access.hpp"

namespace relane::passes {

using ir::Op;
using ir::Value;

std::optional<ir::Function> with_usual_descriptors(const ir::Function& wave) {
  std::optional<ir::Function> usual;
  const auto edit = [&](Value value) -> ir::Inst& {
    if (!usual) usual = wave;
    return usual->code[value.id];
  };
  // Scratch memory is reached through a V# that does add the lane's number.
  const bool loads_may_be_uniform = wave.uses(Op::ReadFirst) && wave.header.scratch_bytes == 0;
  for (const Value event : wave.events) {
    const ir::Inst& inst = wave[event];
    if (inst.op == Op::BufferLoad && loads_may_be_uniform) edit(event).op = Op::ScalarBufferLoad;
    if (!has(inst.op, ir::kGuestImage)) continue;
    const auto access = isa::ImageAccess::from_bits(inst.imm);
    const ir::Inst& address = wave[inst.args[2]];
    if (access.dim != isa::ImageType::Null || address.op != Op::Compose ||
        address.type.count > address.args.size()) {
      continue;
    }
    const auto type = access.declares_array ? isa::ImageType::D2Array : isa::ImageType::D2;
    for (u32 i = isa::image_address(access, type).dwords; i < address.type.count; ++i) {
      if (wave[address.args[i]].op != Op::Const) edit(inst.args[2]).args[i] = address.args[0];
    }
  }
  return usual;
}

}  // namespace relane::passes
