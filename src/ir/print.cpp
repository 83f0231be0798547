#include <fmt/format.h>

#include <iterator>

#include "ir/liveness.hpp"
#include "ir/text.hpp"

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
    const Header& header = function_.header;
    append("shader stage {} wave {} size {} {} {} shared {} scratch {} denormals {} mode {:#x}\n",
           static_cast<u32>(header.stage), header.wave_size, header.workgroup_size[0],
           header.workgroup_size[1], header.workgroup_size[2], header.shared_bytes,
           header.scratch_bytes, static_cast<u32>(header.denormals32), header.mode);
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

  bool is_shown(Value value) const { return live_[value] != 0 && function_[value].op > Op::Undef; }

  std::string operand_text(Value value) const {
    const Inst& inst = function_[value];
    if (inst.op == Op::Undef) return "undef:" + type_text(inst.type);
    if (inst.op != Op::Const) return fmt::format("%{}", numbers_[value]);
    if (inst.type == kBool) return inst.imm != 0 ? "true" : "false";
    return inst.imm < 256 ? std::to_string(inst.imm) : fmt::format("{:#x}", inst.imm);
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
    if (inst.imm != 0 && !has(inst.op, kControl)) append(" #{:#x}", inst.imm);
    if (inst.flags != 0) append(" !{:#x}", inst.flags);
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
