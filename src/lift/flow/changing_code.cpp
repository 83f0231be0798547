#include "lift/flow/changing_code.hpp"

#include "isa/text/disassembler.hpp"

namespace relane::lift {
namespace {

bool may_write_code(const isa::Instruction& instruction) {
  const isa::OpcodeInfo& info = instruction.info();
  return (info.family == isa::Family::Store || info.family == isa::Family::Atomic) &&
         info.space != isa::Space::Lds && info.space != isa::Space::Scratch;
}

}  // namespace

Result<void> refuse_changing_code(const FlowGraph& graph, const LoopForest& forest) {
  bool stores = false;
  bool waits = false;
  const isa::Instruction* suspect = nullptr;
  for (const BlockId block : forest.order) {
    waits |= forest.places[block].depth > 0;
    for (const isa::Instruction& instruction : graph.code_of(graph.blocks[block])) {
      stores |= may_write_code(instruction);
      waits |= instruction.opcode == isa::Opcode::s_barrier;
      if (instruction.opcode == isa::Opcode::s_icache_inv && (stores || waits)) {
        suspect = &instruction;
      }
    }
  }
  if (suspect == nullptr || !stores) return {};
  return isa::fail_at(*suspect, ErrorKind::Unsupported,
                      "the shader may have stored to its own code, which is not supported");
}

}  // namespace relane::lift
