#include "ir/verify.hpp"

#include "ir/result_type.hpp"
#include "ir/routine.hpp"
#include "support/error.hpp"

namespace relane::ir {
namespace {

class Verifier {
 public:
  explicit Verifier(const Function& function) : function_(function), scope_of_(function) {}

  Result<void> run() {
    for (Value value{1}; value.id < function_.size(); ++value.id) {
      const Inst& inst = function_[value];
      if (inst.op == Op::Const || inst.op == Op::Undef) continue;
      const char* fault = type_fault(inst);
      if (fault == nullptr)
        fault = has(inst.op, kControl) ? control_fault(value) : scope_fault(value);
      if (fault != nullptr) {
        return fail(ErrorKind::Internal, "invalid IR: {} at {} {}", info(inst.op).name, value.id,
                    fault);
      }
      scope_of_[value] = scope();
      if (inst.op != Op::Phi && inst.op != Op::LoopPhi && inst.op != Op::Exit) marker_ = value;
    }
    if (!open_.empty()) return fail(ErrorKind::Internal, "invalid IR: a region is left open");
    return {};
  }

 private:
  /// A scope is named by the marker that opened it.
  Value scope() const { return open_.empty() ? Value{} : open_.back(); }

  /// Whether `value` may be used in the open scopes, or at the end of the closed scope `also`.
  bool is_visible(Value value, Value user, Value also = {}) const {
    if (function_[value].op == Op::Const || function_[value].op == Op::Undef) return true;
    if (value.id >= user.id) return false;
    // A routine sees nothing from outside but the Called that names it, and constant pairs.
    if (routine_ && value.id < routine_.id && value != function_[routine_].args[0] &&
        !function_.constant64(value)) {
      return false;
    }
    const Value home = scope_of_[value];
    if (!home) return true;
    // A marker names the one that closes its scope.
    return home == also || function_[home].imm >= user.id;
  }

  static bool fits(char letter, Type type, const Inst& inst, Type first) {
    switch (letter) {
      case 'b': return type == kBool;
      case 'w': return type == kB32;
      case 'd': return type == kB64;
      case '=': return type == inst.type;
      case '1': return type == first;
      default: return type != kVoid;
    }
  }

  const char* type_fault(const Inst& inst) const {
    if (inst.op == Op::None) return "is no operation";
    for (const Value arg : inst.args) {
      if (arg.id >= function_.size()) return "has an operand that does not exist";
    }
    if (inst.type != result_type(function_, inst)) return "has the wrong result type";
    const std::string_view letters = info(inst.op).operands;
    for (size_t i = 0; i < inst.args.size(); ++i) {
      const Value arg = inst.args[i];
      if (!arg && i < letters.size() && letters[i] != '?') return "lacks an operand";
      if (arg && (i >= letters.size() || (i > 0 && !inst.args[i - 1])))
        return "has a stray operand";
      if (arg && !fits(letters[i], function_[arg].type, inst, function_[inst.args[0]].type)) {
        return "has an operand of the wrong type";
      }
    }
    if (inst.imm != 0 && info(inst.op).immediate == Immediate::None) return "has a stray immediate";
    if (inst.op == Op::Component && inst.imm >= function_[inst.args[0]].type.count) {
      return "picks a component that is not there";
    }
    return nullptr;
  }

  const char* scope_fault(Value value) const {
    for (const Value arg : function_[value].args) {
      if (arg && !is_visible(arg, value)) return "uses a value that is out of scope";
    }
    return nullptr;
  }

  const char* result_fault(Value value, Op marker) const {
    const Inst& inst = function_[value];
    const Inst& end = function_[marker_];
    if (end.op != marker || end.imm != inst.imm) return "does not follow its region";
    const Value head{inst.imm};
    const auto comes_from = [&](Value arg, Value arm) {
      return is_visible(arg, value, arm) &&
             (scope_of_[arg] == arm || arg.id < head.id || is_constant(function_[arg].op));
    };
    const bool visible =
        comes_from(inst.args[0], head) &&
        (inst.op == Op::Exit || comes_from(inst.args[1], Value{function_[head].imm}));
    return visible ? nullptr : "uses a value that is out of scope";
  }

  const char* end_loop_fault(Value end) {
    const Value loop = scope();
    if (function_[loop].op != Op::Loop || function_[loop].imm != end.id ||
        function_[end].imm != loop.id) {
      return "does not match its loop";
    }
    for (Value phi{loop.id + 1}; function_[phi].op == Op::LoopPhi || is_constant(function_[phi].op);
         ++phi.id) {
      if (function_[phi].op == Op::LoopPhi && !is_visible(function_[phi].args[1], end)) {
        return "carries a value that is out of scope";
      }
    }
    const char* fault = scope_fault(end);
    open_.pop_back();
    return fault;
  }

  const char* control_fault(Value value) {
    const Inst& inst = function_[value];
    const Inst& opener = function_[scope()];
    switch (inst.op) {
      case Op::If:
      case Op::Loop: {
        const char* fault = scope_fault(value);
        if (is_routine(function_, value)) routine_ = value;
        heads_.push_back(value);
        open_.push_back(value);
        return fault;
      }
      case Op::Else:
        if (opener.op != Op::If || opener.imm != value.id) return "does not match its if";
        if (open_.back() == routine_) routine_ = {};
        open_.back() = value;
        return nullptr;
      case Op::EndIf:
        if (opener.op != Op::Else || opener.imm != value.id || heads_.back().id != inst.imm) {
          return "does not match its if";
        }
        open_.pop_back();
        heads_.pop_back();
        return nullptr;
      case Op::EndLoop:
        if (!heads_.empty()) heads_.pop_back();
        return end_loop_fault(value);
      case Op::LoopPhi:
        if (function_[marker_].op != Op::Loop) return "does not follow its loop's marker";
        return is_visible(inst.args[0], marker_) ? nullptr
                                                 : "starts from a value that is out of scope";
      default: return result_fault(value, inst.op == Op::Phi ? Op::EndIf : Op::EndLoop);
    }
  }

  const Function& function_;
  ValueMap<Value> scope_of_;
  std::vector<Value> open_;
  std::vector<Value> heads_;
  /// The If of the routine that is open, if one is.
  Value routine_;
  /// The last instruction that was not a constant or a region's result.
  Value marker_;
};

}  // namespace

Result<void> verify(const Function& function) {
  if (auto valid = Verifier(function).run(); !valid) return valid;
  return verify_header(function);
}

}  // namespace relane::ir
