#include "spirv_reader/reader.hpp"

#include <algorithm>

#include "ir/rewriter.hpp"
#include "spirv_reader/context.hpp"

namespace relane::spirv_reader {
namespace {

/// Any other capability is taken on trust, since what it brings is refused where it is used.
void check_capability(Context& c, u32 capability) {
  using enum spv::Capability;
  constexpr std::pair<spv::Capability, std::string_view> kRefused[] = {
      {Kernel, "the capability Kernel"},
      {Float16, "the capability Float16"},
      {Float64, "the capability Float64"},
      {Int16, "the capability Int16"},
      {Int8, "the capability Int8"},
      {Int64ImageEXT, "64-bit images"},
      {RayQueryKHR, "ray queries"},
      {FragmentBarycentricKHR, "barycentric weights"},
      {FragmentShadingRateKHR, "shading rates"},
      {ImageGatherBiasLodAMD, "gathers from a chosen level"},
      {WorkgroupMemoryExplicitLayoutKHR, "shared memory with an explicit layout"},
      {spv::Capability{4473}, "untyped pointers"},
      {spv::Capability{5128}, "descriptor heaps"}};
  for (const auto& [refused, what] : kRefused) {
    if (capability == static_cast<u32>(refused)) c.refuse(what);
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
  c.shader.registers = usc::RegisterMap(c.is(ir::HostStage::Compute));
  c.survives_kills = derives_after_kills(c.module);
}

void read_execution_mode(Context& c, const Instruction& inst) {
  using enum spv::ExecutionMode;
  switch (static_cast<spv::ExecutionMode>(inst[1])) {
    case LocalSize: c.b.header().workgroup_size = {inst[2], inst[3], inst[4]}; break;
    case LocalSizeId:
      c.b.header().workgroup_size = {c.constant(inst[2]), c.constant(inst[3]), c.constant(inst[4])};
      break;
    case EarlyFragmentTests: c.b.header().pixel.early_tests = true; break;
    case OriginUpperLeft:
    case DepthReplacing:
    case DepthGreater:
    case DepthLess:
    case DepthUnchanged:
    case SubgroupUniformControlFlowKHR:
    case SignedZeroInfNanPreserve: break;
    default:
      // MaximallyReconverges, QuadDerivatives and RequireFullQuads, which always hold.
      if (inst[1] == 6023 || inst[1] == 5088 || inst[1] == 5089) break;
      c.refuse(fmt::format("execution mode {}", inst[1]));
  }
}

/// Reads all that comes before the functions, and gives the output variables.
std::vector<Id> read_globals(Context& c, const Instruction& entry_point) {
  using enum spv::Op;
  std::vector<const Instruction*> variables;
  std::vector<const Instruction*> modes;
  Id workgroup_size = 0;
  for (const Instruction& inst : c.module.instructions()) {
    if (inst.opcode == OpFunction || inst.opcode == OpFunctionEnd || c.failed()) break;
    c.visit(inst);
    if (inst.opcode == OpCapability) {
      check_capability(c, inst[0]);
    } else if (inst.opcode == OpExecutionMode || inst.opcode == OpExecutionModeId) {
      if (inst[0] == entry_point[1]) modes.push_back(&inst);
    } else if (inst.opcode == OpVariable) {
      variables.push_back(&inst);
    } else {
      read_instruction(c, inst);
    }
    if (inst.type != 0 && c.module.decoration(inst.result, spv::Decoration::BuiltIn) ==
                              static_cast<u32>(spv::BuiltIn::WorkgroupSize)) {
      workgroup_size = inst.result;
    }
  }
  for (const Instruction* mode : modes) {
    c.visit(*mode);
    read_execution_mode(c, *mode);
  }
  for (u32 i = 0; i < 3 && workgroup_size != 0; ++i) {
    c.b.header().workgroup_size[i] = c.b[c.values(workgroup_size, 3)[i]].imm;
  }
  find_scratch_types(c);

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
      read_arithmetic(c, inst) || read_image_instruction(c, inst) ||
      read_fragment_instruction(c, inst) || read_subgroup_instruction(c, inst)) {
    return;
  }
  const auto among = [&](spv::Op first, spv::Op last) {
    return inst.opcode >= first && inst.opcode <= last;
  };
  if (inst.opcode == OpExtInst) return read_extended(c, inst);
  if (!among(OpNop, OpEntryPoint) && !among(OpDecorate, OpMemberDecorate) &&
      !among(OpDecorateString, OpMemberDecorateString) && inst.opcode != OpDecorateId &&
      inst.opcode != OpNoLine && inst.opcode != OpModuleProcessed) {
    c.refuse("this instruction");
  }
}

Result<ReadShader> read(std::span<const u32> words, const usc::Options& options) {
  const Result<Module> module = Module::parse(words);
  if (!module) return pass_on(module);
  const Result<const Instruction*> found = find_entry_point(*module, options.entry_point);
  if (!found) return pass_on(found);
  const Instruction& entry = **found;

  Context c(*module, options);
  c.visit(entry);
  read_stage(c, static_cast<spv::ExecutionModel>(entry[0]));
  const std::vector<Id> outputs = read_globals(c, entry);
  if (!c.failed()) read_body(c, entry[1]);
  for (const Id output : outputs) {
    c.visit(module->definition(output));
    if (!c.failed()) store_output(c, output);
  }
  if (c.failed()) return tl::unexpected(c.error());
  if (c.shader.registers.error()) return tl::unexpected(*c.shader.registers.error());
  c.shader.function = without_idle_phis(c.b.finish());
  return std::move(c.shader);
}

}  // namespace relane::spirv_reader
