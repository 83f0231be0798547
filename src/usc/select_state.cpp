// Shared and special registers, and the samples that take their state from the first.
#include <algorithm>

#include "usc/sample_control.hpp"
#include "usc/selector.hpp"

namespace relane::usc {
namespace {

using ir::Op;
using ir::Value;

Group sample_group(Selector& s, SampleControl control, std::span<const Value> operands,
                   std::optional<Register> result) {
  const std::vector<Register> words = s.words(operands[1]);
  const Register data = words[0].bank == Bank::Virtual ? s.collate(words) : s.copy_whole(words);
  const Register image = s.numbered(Bank::Shared, operands[0], kStateWords);
  const Register sampler = s.numbered(Bank::Shared, operands[2], kStateWords, kIndex1);
  return make_group(Shape::BackEnd, control.operation(),
                    {.s0 = image, .s1 = data, .s2 = sampler, .s4 = result});
}

void read_texture(Selector& s, Value value) {
  const ir::Inst& inst = s.function[value];
  auto control = SampleControl::unpack(inst.imm);
  if (control.output == SampleOutput::Filtered) {
    control.channels = std::clamp<u32>(s.components_used(value), 1, control.channels);
  }
  const Register result = s.code.new_range(control.result_words());
  s.emit(sample_group(s, control, inst.args, result));
  s.define(value, result, control.result_words());
}

}  // namespace

bool select_state(Selector& s, Value value) {
  const ir::Inst& inst = s.function[value];
  switch (inst.op) {
    case Op::StateWord: {
      const Register word = s.numbered(Bank::Shared, inst.args[0], 1);
      s.define(value, word.is_indexed() ? s.variable(word) : word);
      break;
    }
    case Op::StoreState:
      for (u32 i = 0; i < s.word_count(inst.args[0]); ++i) {
        s.copy({Bank::Shared, inst.imm + i}, s.word(inst.args[0], i));
      }
      break;
    case Op::SpecialRegister: s.define(value, s.variable({Bank::Special, inst.imm})); break;
    case Op::TextureRead: read_texture(s, value); break;
    case Op::TextureWrite:
      s.only_if_alive(inst.args[0], [&] {
        s.emit(
            sample_group(s, SampleControl::unpack(inst.imm), std::span(inst.args).subspan(1), {}));
      });
      break;
    default: return false;
  }
  return true;
}

}  // namespace relane::usc
