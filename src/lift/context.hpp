#pragma once

#include <optional>
#include <string>

#include "ir/builder.hpp"
#include "isa/instruction.hpp"
#include "isa/launch/launch.hpp"
#include "lift/masks.hpp"
#include "lift/mode.hpp"
#include "lift/placement.hpp"
#include "lift/registers.hpp"
#include "relane/error.hpp"

namespace relane::lift {

class RegisterArrays;

/// What the lifting of one instruction works with. Every value is one lane's, and control flow is
/// the wave's: a handler opens no region, and gives memory operations exec() as their predicate.
class Context {
 public:
  Context(const Shader& guest, const isa::Launch& start, const Placement& where, u32 expected_size,
          u32 flag_count);

  const Shader& shader;
  const isa::Launch& launch;
  Placement placement;
  ir::Builder b;
  Masks masks;
  Registers registers;
  ModeCases modes{b};
  /// Null unless the shader has many indexed moves.
  RegisterArrays* arrays = nullptr;
  /// EXEC as the wave started.
  ir::Value initial_exec;
  /// The end of the block that is being lifted, and the scalars that are live there. Without the
  /// former, every result counts as read.
  const isa::Instruction* block_end = nullptr;
  isa::ScalarSet live_after_block;

  /// One dword of any operand, before its select and modifiers; a VGPR as the active lanes see it.
  /// Under DPP, src[0] has already been moved between lanes.
  ir::Value read(const isa::Instruction& instruction, const isa::Operand& operand, u32 dword = 0) {
    if (operand.is_vgpr() && &operand != dpp_operand_) return vector(operand.index + dword);
    return read_uniform(instruction, operand, dword);
  }
  /// The same for an operand that is no VGPR.
  ir::Value read_uniform(const isa::Instruction& instruction, const isa::Operand& operand,
                         u32 dword = 0) {
    if (operand.is_sgpr()) return scalar(operand.index + dword);
    if (operand.is_constant() && dword == 0)
      return b.constant(low_half(instruction.constant(operand)));
    return read_other(instruction, operand, dword);
  }
  ir::Value read64(const isa::Instruction& instruction, const isa::Operand& operand) {
    const ir::Value low = read(instruction, operand, 0);
    return b.pack(low, read(instruction, operand, 1));
  }
  /// This lane's bit of a scalar operand or a constant.
  ir::Value read_mask(const isa::Instruction& instruction, const isa::Operand& operand);
  /// The same in the active lanes, and anything in the others.
  ir::Value read_condition(const isa::Instruction& instruction, const isa::Operand& operand);

  /// A whole dword; a VGPR's only in the active lanes. An absent or null operand takes nothing.
  void write(const isa::Operand& operand, ir::Value value, u32 dword = 0) {
    if (operand.is_vgpr()) {
      set_vector(operand.index + dword, value);
    } else if (operand.is_sgpr()) {
      set_scalar(operand.index + dword, value);
    }
  }
  void write64(const isa::Operand& operand, ir::Value value) {
    write(operand, b.low(value), 0);
    write(operand, b.high(value), 1);
  }
  /// A vector instruction's compare result or carry: `bit` in the active lanes, zero in the others.
  void write_mask(const isa::Operand& operand, ir::Value bit) {
    if (operand.is_sgpr()) registers.set_canonical_mask(operand.index, masks.narrowed(exec(), bit));
  }
  /// False only if nothing will read what `instruction` writes to `sdst`.
  bool needs_carry(const isa::Instruction& instruction) const;
  /// What v_cmpx does to EXEC. It comes last, after write_mask.
  void narrow_exec(ir::Value bit) { registers.set_mask(isa::kExecLo, b.bit_and(exec(), bit)); }

  /// The lanes that this instruction writes.
  [[gnu::always_inline]] ir::Value exec() { return lanes_ ? lanes_ : look_up_exec(); }
  /// Looks EXEC up once for an instruction that writes it last or not at all, until end_lanes().
  void begin_lanes() { lanes_ = exec(); }
  void end_lanes() { lanes_ = {}; }

  ir::Value scalar(u32 index) { return registers.number(registers[index]); }
  void set_scalar(u32 index, ir::Value value) { registers.set(index, {.value = value}); }
  ir::Value vector(u32 index) { return vector(index, exec()); }
  ir::Value vector(u32 index, ir::Value lanes) {
    return registers.read(registers[kFirstVgpr + index], lanes);
  }
  /// For cross-lane reads, which see inactive lanes too.
  ir::Value vector_in_all_lanes(u32 index);
  void set_vector(u32 index, ir::Value value) { set_vector(index, value, exec()); }
  void set_vector(u32 index, ir::Value value, ir::Value lanes) {
    if (index >= launch.first_shared_vgpr) return set_shared_vector(index, value, lanes);
    registers.write(kFirstVgpr + index, value, lanes);
  }

  /// A Bool.
  ir::Value scc();
  void set_scc(ir::Value bit) { registers.set(isa::kScc, {.value = bit}); }
  /// SCC is whether a B32 or B64 is nonzero. It costs nothing unless SCC is read.
  void set_scc_nonzero(ir::Value number) { registers.set(isa::kScc, {.value = number}); }
  /// SCC is whether any lane has `mask`; likewise lazy.
  void set_scc_any(ir::Value mask) { registers.set(isa::kScc, {.mask = mask}); }
  ir::Value condition_in(const RegisterState& scc);

  /// Only for use inside `modes.select`.
  ModeView mode() { return modes.view(registers[kModeRegister].value); }

  /// Ends the translation with an error that names the current instruction. The handler may return
  /// at once or carry on; the first refusal counts.
  void refuse(std::string message, ErrorKind kind = ErrorKind::Unsupported);
  const std::optional<Error>& refusal() const { return refusal_; }

  /// Until end_dpp(), `operand` reads as `value` and only `lanes` are active.
  void begin_dpp(const isa::Operand& operand, ir::Value value, ir::Value lanes);
  void end_dpp();

 private:
  [[gnu::noinline]] ir::Value read_other(const isa::Instruction& instruction,
                                         const isa::Operand& operand, u32 dword);
  [[gnu::noinline]] ir::Value look_up_exec() {
    const RegisterState& low = registers[isa::kExecLo];
    return registers.holds_mask(low, registers[exec_last_]) ? low.mask : derive_exec();
  }
  [[gnu::noinline]] ir::Value derive_exec();
  [[gnu::noinline]] void set_shared_vector(u32 index, ir::Value value, ir::Value lanes);

  u32 exec_last_;
  const isa::Operand* dpp_operand_ = nullptr;
  ir::Value dpp_value_;
  ir::Value lanes_;
  std::optional<Error> refusal_;
};

}  // namespace relane::lift
