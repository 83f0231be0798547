#include "spirv/core_ops.hpp"

namespace relane::spirv {
namespace {

void emit_select(Emitter& e, ir::Value value, const ir::Inst& inst) {
  const View view =
      e.own_view(inst.args[1]).value_or(e.own_view(inst.args[2]).value_or(View::Uint));
  const Id result =
      e.writer.op(spv::OpSelect, e.type(inst.type, view),
                  {e.get(inst.args[0]), e.get(inst.args[1], view), e.get(inst.args[2], view)});
  e.define(value, result, view);
}

void emit_compose(Emitter& e, ir::Value value, const ir::Inst& inst) {
  // A wider one only carries its parts to an operation that looks inside it.
  if (inst.type.count > 4) return;
  std::optional<View> view;
  for (const ir::Value part : inst.args) {
    if (part && !view) view = e.own_view(part);
  }
  if (!view || view == View::Pair) view = View::Uint;
  std::array<Id, 4> parts{};
  size_t count = 0;
  for (const ir::Value part : inst.args) {
    if (part) parts[count++] = e.get(part, *view);
  }
  const Id type = e.type(inst.type, *view);
  e.define(value, e.writer.op(spv::OpCompositeConstruct, type, {}, {parts.data(), count}), *view);
}

}  // namespace

[[gnu::flatten, gnu::noinline]] void emit_structure(Emitter& e, ir::Value value) {
  using ir::Op;
  const ir::Inst& inst = e.function[value];
  switch (inst.op) {
    case Op::Select: return emit_select(e, value, inst);
    case Op::Compose: return emit_compose(e, value, inst);
    case Op::Pack:
      if (e.function.constant64(value)) return;
      return e.define(value,
                      e.writer.op(spv::OpCompositeConstruct, e.uint_type(2),
                                  {e.get(inst.args[0]), e.get(inst.args[1])}),
                      View::Pair);
    case Op::Low:
    case Op::High:
      return e.define(
          value, e.writer.op(spv::OpCompositeExtract, e.uint_type(),
                             {e.get(inst.args[0], View::Pair), inst.op == Op::High ? 1U : 0U}));
    default: {
      const View view = e.own_view(inst.args[0]).value_or(View::Uint);
      return e.define(value,
                      e.writer.op(spv::OpCompositeExtract, e.type(inst.type, view),
                                  {e.get(inst.args[0], view), inst.imm}),
                      view);
    }
  }
}

}  // namespace relane::spirv
