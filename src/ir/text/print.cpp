#include <fmt/format.h>

#include <iterator>

#include "ir/liveness.hpp"
#include "ir/text/fields.hpp"
#include "ir/text/text.hpp"

namespace relane::ir {
namespace {

std::string type_text(Type type) {
  const std::string_view name = kScalarNames[static_cast<u8>(type.scalar)];
  return type.count == 1 ? std::string(name) : fmt::format("{}x{}", name, type.count);
}

class Printer {
 public:
  explicit Printer(const Function& function)
      : function_(function), live_(find_live(function)), numbers_(function) {}

  std::string run() {
    u32 count = 0;
    for (Value value{1}; value.id < function_.size(); ++value.id) {
      if (is_shown(value) && function_[value].type != kVoid) numbers_[value] = ++count;
    }
    text_ = "shader";
    visit_header(function_.header, [&](const TextField& field, auto member) {
      const std::string part = field.text_of(static_cast<u32>(member));
      if (!part.empty()) append(" {}", part);
    });
    text_ += '\n';
    for (Value value{1}; value.id < function_.size(); ++value.id) {
      if (is_shown(value)) print_line(value);
    }
    return std::move(text_);
  }

 private:
  template <typename... Args>
  void append(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Args>(args)...);
  }

  bool is_shown(Value value) const {
    return live_[value] != 0 && !is_constant(function_[value].op);
  }

  std::string operand_text(Value value) const {
    const Inst& inst = function_[value];
    if (inst.op == Op::Undef) return "undef:" + type_text(inst.type);
    if (inst.op != Op::Const) return fmt::format("%{}", numbers_[value]);
    if (inst.type == kBool) return inst.imm != 0 ? "true" : "false";
    return number_text(inst.imm);
  }

  void print_line(Value value) {
    const Inst& inst = function_[value];
    if (inst.op == Op::Else || inst.op == Op::EndIf || inst.op == Op::EndLoop) --depth_;
    text_.append(size_t{depth_} * 2, ' ');
    if (inst.op == Op::If || inst.op == Op::Else || inst.op == Op::Loop) ++depth_;

    if (inst.type != kVoid) append("%{}:{} = ", numbers_[value], type_text(inst.type));
    text_ += info(inst.op).name;
    for (const Value arg : inst.args) {
      if (arg) append(" {}", operand_text(arg));
    }
    const Immediate immediate = info(inst.op).immediate;
    if (immediate == Immediate::Number) append(" #{}", number_text(inst.imm));
    for (const std::string& fields :
         {text_of(fields_of(immediate), inst.imm), text_of(flag_fields(), inst.flags)}) {
      if (!fields.empty()) append(" {}", fields);
    }
    if (function_.offsets[value.id] != kNoOffset) append(" @{:#x}", function_.offsets[value.id]);
    text_ += '\n';
  }

  const Function& function_;
  Liveness live_;
  ValueMap<u32> numbers_;
  std::string text_;
  u32 depth_ = 0;
};

}  // namespace

std::string print(const Function& function) { return Printer(function).run(); }

}  // namespace relane::ir
