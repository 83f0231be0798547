#include "spirv_reader/reader.hpp"

#include <algorithm>

#include "ir/rewriter.hpp"
#include "spirv_reader/context.hpp"

namespace relane::spirv_reader {
namespace {

void check_capability(Context& c, spv::Capability capability) {
  using enum spv::Capability;
  switch (capability) {
    case Matrix:
    case Shader:
    case Int64:
    case DrawParameters:
    case SampleRateShading:
    case UniformBufferArrayDynamicIndexing:
    case StorageBufferArrayDynamicIndexing:
    case PhysicalStorageBufferAddresses:
    case StorageBuffer8BitAccess:
    case SignedZeroInfNanPreserve:
    case DemoteToHelperInvocation: return;
    case Geometry: return c.refuse("the capability Geometry");
    case Tessellation: return c.refuse("the capability Tessellation");
    case Kernel: return c.refuse("the capability Kernel");
    case Float16: return c.refuse("the capability Float16");
    case Float64: return c.refuse("the capability Float64");
    case Int16: return c.refuse("the capability Int16");
    case Int8: return c.refuse("the capability Int8");
    case ClipDistance: return c.refuse("the capability ClipDistance");
    case CullDistance: return c.refuse("the capability CullDistance");
    case InterpolationFunction: return c.refuse("the capability InterpolationFunction");
    case ImageQuery: return c.refuse("textures");
    case DerivativeControl: return c.refuse("derivatives");
    case GroupNonUniform: return c.refuse("the capability GroupNonUniform");
    default: return c.refuse(fmt::format("capability {}", static_cast<u32>(capability)));
  }
}

Result<const Instruction*> find_entry_point(const Module& module, std::string_view name) {
  const Instruction* found = nullptr;
  for (const Instruction& inst : module.instructions()) {
    if (inst.opcode != spv::Op::OpEntryPoint || (!name.empty() && inst.text_at(2) != name))
      continue;
    if (found)
      return fail(ErrorKind::InvalidInput, "the module has several entry points: name one");
    found = &inst;
  }
  if (found) return found;
  return fail(ErrorKind::InvalidInput, "the module has no entry point{}{}",
              name.empty() ? "" : " named ", name);
}

void read_stage(Context& c, spv::ExecutionModel model) {
  switch (model) {
    case spv::ExecutionModel::Vertex: c.b.header().stage = ir::HostStage::Vertex; break;
    case spv::ExecutionModel::Fragment: c.b.header().stage = ir::HostStage::Fragment; break;
    case spv::ExecutionModel::GLCompute: c.b.header().stage = ir::HostStage::Compute; break;
    default: c.refuse("stages other than vertex, fragment and compute");
  }
  c.b.header().grouping = ir::grouping_of(c.b.header().stage);
  c.b.header().form = ir::Form::Lane;
}

void read_execution_mode(Context& c, const Instruction& inst) {
  using enum spv::ExecutionMode;
  switch (static_cast<spv::ExecutionMode>(inst[1])) {
    case LocalSize: c.b.header().workgroup_size = {inst[2], inst[3], inst[4]}; break;
    case EarlyFragmentTests: c.b.header().pixel.early_tests = true; break;
    case OriginUpperLeft:
    case DepthReplacing:
    case DepthGreater:
    case DepthLess:
    case DepthUnchanged:
    case SignedZeroInfNanPreserve: break;
    default: c.refuse(fmt::format("execution mode {}", inst[1]));
  }
}

/// Reads all that comes before the functions, and gives the output variables.
std::vector<Id> read_globals(Context& c, const Instruction& entry_point) {
  using enum spv::Op;
  std::vector<const Instruction*> variables;
  for (const Instruction& inst : c.module.instructions()) {
    if (inst.opcode == OpFunction || inst.opcode == OpFunctionEnd || c.failed()) break;
    c.visit(inst);
    if (inst.opcode == OpCapability) {
      check_capability(c, static_cast<spv::Capability>(inst[0]));
    } else if (inst.opcode == OpExecutionMode) {
      if (inst[0] == entry_point[1]) read_execution_mode(c, inst);
    } else if (inst.opcode == OpVariable) {
      variables.push_back(&inst);
    } else {
      read_instruction(c, inst);
    }
    if (inst.type != 0 && c.module.decoration(inst.result, spv::Decoration::BuiltIn) ==
                              static_cast<u32>(spv::BuiltIn::WorkgroupSize)) {
      const Values size = c.values(inst.result, 3);
      for (u32 i = 0; i < 3; ++i) c.b.header().workgroup_size[i] = c.b[size[i]].imm;
    }
  }

  // Variables come last, since a built-in's value may depend on the workgroup's size.
  const u32 first_listed = 3 + static_cast<u32>(entry_point.text_at(2).size()) / 4;
  const std::span listed = entry_point.operands.subspan(std::min(first_listed, entry_point.size()));
  std::vector<Id> outputs;
  for (const Instruction* variable : variables) {
    const auto storage = static_cast<spv::StorageClass>((*variable)[0]);
    const bool output = storage == spv::StorageClass::Output;
    c.spend(listed.size());
    if (c.failed()) break;
    if ((output || storage == spv::StorageClass::Input) &&
        std::find(listed.begin(), listed.end(), variable->result) == listed.end()) {
      continue;
    }
    c.visit(*variable);
    read_memory(c, *variable);
    if (output) outputs.push_back(variable->result);
  }
  return outputs;
}

/// Every cell gets a phi in every loop, and each round clears the idle ones of one more level.
ir::Function without_idle_phis(ir::Function function) {
  constexpr u32 kMostRounds = 16;
  for (u32 round = 0, size = 0; round < kMostRounds && size != function.size(); ++round) {
    size = function.size();
    function = ir::simplify(function);
  }
  return function;
}

}  // namespace

void read_instruction(Context& c, const Instruction& inst) {
  using enum spv::Op;
  if (read_memory(c, inst) || read_composite(c, inst) || read_declaration(c, inst) ||
      read_arithmetic(c, inst)) {
    return;
  }
  const auto among = [&](spv::Op first, spv::Op last) {
    return inst.opcode >= first && inst.opcode <= last;
  };
  if (inst.opcode == OpExtInst) return read_extended(c, inst);
  if (inst.opcode == OpDemoteToHelperInvocation) {
    c.b.op(Op::Demote, ir::Builder::kTrue);
  } else if (among(OpTypeImage, OpTypeSampledImage)) {
    c.refuse("textures");
  } else if (among(OpControlBarrier, OpMemoryBarrier)) {
    c.refuse("barriers");
  } else if (among(OpDPdx, OpFwidthCoarse)) {
    c.refuse("derivatives");
  } else if (!among(OpNop, OpEntryPoint) && !among(OpDecorate, OpMemberDecorate) &&
             inst.opcode != OpNoLine && inst.opcode != OpModuleProcessed) {
    c.refuse("this instruction");
  }
}

Result<ReadShader> read(std::span<const u32> words, std::string_view entry_point) {
  const Result<Module> module = Module::parse(words);
  if (!module) return pass_on(module);
  const Result<const Instruction*> found = find_entry_point(*module, entry_point);
  if (!found) return pass_on(found);
  const Instruction& entry = **found;

  Context c(*module);
  c.visit(entry);
  read_stage(c, static_cast<spv::ExecutionModel>(entry[0]));
  const std::vector<Id> outputs = read_globals(c, entry);
  if (!c.failed()) read_body(c, entry[1]);
  for (const Id output : outputs) {
    c.visit(module->definition(output));
    if (!c.failed()) store_output(c, output);
  }
  if (c.failed()) return tl::unexpected(c.error());
  c.shader.function = without_idle_phis(c.b.finish());
  return std::move(c.shader);
}

}  // namespace relane::spirv_reader
