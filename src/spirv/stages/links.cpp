#include "spirv/stages/links.hpp"

namespace relane::spirv {

u32 StageLinks::array_length(spv::StorageClass storage, ir::Link link) const {
  constexpr u32 kLargestPatch = 32;
  const ir::Header& header = e_.function.header;
  if (link.per_patch != 0) return 0;
  if (storage == spv::StorageClassOutput)
    return header.stage == ir::HostStage::TessControl ? header.thread_count() : 0;
  return header.stage == ir::HostStage::Geometry ? header.primitives.input_corners : kLargestPatch;
}

Id StageLinks::variable(spv::StorageClass storage, ir::Link link) {
  const u32 location = link.slot / 4U % kLocations;
  Id& id = (storage == spv::StorageClassInput ? inputs_ : outputs_)[location];
  if (id != 0) return id;
  Id type = e_.uint_type(4);
  if (const u32 length = array_length(storage, link))
    type = e_.writer.type(spv::OpTypeArray, {type, e_.uint_constant(length)});
  id = e_.writer.variable(storage, type);
  e_.writer.decorate(id, spv::DecorationLocation, {location});
  if (link.per_patch != 0) e_.writer.decorate(id, spv::DecorationPatch);
  return id;
}

Id StageLinks::pointer(spv::StorageClass storage, ir::Link link, Id vertex) {
  SmallVector<Id, 2> path;
  if (array_length(storage, link) != 0) path.push_back(vertex);
  path.push_back(e_.uint_constant(link.slot % 4U));
  return e_.writer.op(spv::OpAccessChain, e_.writer.pointer(storage, e_.uint_type()),
                      {variable(storage, link)}, path);
}

void StageLinks::emit(ir::Value value) {
  const ir::Inst& inst = e_.function[value];
  const auto link = ir::Link::unpack(inst.imm);
  if (inst.op == ir::Op::StoreLinked) {
    const bool is_array = array_length(spv::StorageClassOutput, link) != 0;
    const Id own = is_array ? e_.load_builtin(spv::BuiltInInvocationId, e_.uint_type()) : 0;
    const Id data = e_.get(inst.args[1]);
    return e_.writer.effect(spv::OpStore, {pointer(spv::StorageClassOutput, link, own), data});
  }
  const Id source = inst.op == ir::Op::LoadLinked
                        ? pointer(spv::StorageClassInput, link, e_.get(inst.args[0]))
                        : pointer(spv::StorageClassOutput, link, e_.get(inst.args[1]));
  e_.define(value, e_.writer.op(spv::OpLoad, e_.uint_type(), {source}));
}

void StageLinks::declare_outputs() {
  const ir::PrimitiveModes& modes = e_.function.header.primitives;
  const u32 first_of_patch = align_up(modes.vertex_slots, 4U);
  for (u32 slot = 0; slot < first_of_patch + modes.patch_slots; slot += 4) {
    variable(spv::StorageClassOutput,
             {static_cast<u16>(slot), static_cast<u16>(slot >= first_of_patch)});
  }
}

}  // namespace relane::spirv
