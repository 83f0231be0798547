#include <algorithm>

#include "ir/access.hpp"
#include "usc/stage_selector.hpp"

namespace relane::usc {
namespace {

using ir::OutputKind;

struct PixelPacking {
  u32 words;
  /// None if each word is a component as it is.
  std::optional<PackFormat> format;
};

/// By PixelFormat.
constexpr std::array<PixelPacking, 8> kPixelPackings{{{1, PackFormat::U8888},
                                                      {1, PackFormat::S8888},
                                                      {2, PackFormat::U1616},
                                                      {2, PackFormat::S1616},
                                                      {2, PackFormat::F16F16},
                                                      {1},
                                                      {2},
                                                      {4}}};

bool is_supported(Stage stage, OutputKind kind) {
  if (kind == OutputKind::Location) return true;
  if (stage != Stage::Pixel) return kind >= OutputKind::Position && kind <= OutputKind::Viewport;
  return kind == OutputKind::SecondSource || kind == OutputKind::Depth ||
         kind == OutputKind::SampleMask;
}

bool writes_shared_data(const ir::Inst& inst) {
  if (inst.op != ir::Op::Store && inst.op != ir::Op::Atomic) return inst.op == ir::Op::TextureWrite;
  return ir::Access::unpack(inst.imm).space != ir::Space::Scratch;
}

std::vector<Register> filled(std::span<const std::optional<Register>> words) {
  std::vector<Register> all;
  for (const std::optional<Register>& word : words) all.push_back(word.value_or(literal(0)));
  return all;
}

}  // namespace

void StageSelector::prepare_outputs() {
  const ir::Function& function = s_.function;
  bool writes_memory = false;
  u32 depth = 0;
  for (ir::Value value{1}; value.id < function.size(); ++value.id) {
    const ir::Inst& inst = function[s_.current = value];
    if (inst.op == ir::Op::If || inst.op == ir::Op::Loop) ++depth;
    if (inst.op == ir::Op::EndIf || inst.op == ir::Op::EndLoop) --depth;
    writes_memory |= writes_shared_data(inst);
    s_.program.discards |= inst.op == ir::Op::Demote;
    if (inst.op != ir::Op::StoreOutput) continue;
    const auto output = ir::Output::unpack(inst.imm);
    if (!is_supported(s_.program.stage, output.kind) ||
        output.component >= PendingOutput{}.words.size()) {
      return s_.refuse(output.kind == OutputKind::Stencil
                           ? "a stencil output"
                           : "this output in this stage, or over 8 distances of a kind");
    }
    if (output.kind == OutputKind::SampleMask) {
      // As in PCO, the shader runs for each sample, and discards those that its mask leaves out.
      s_.program.per_sample = s_.program.discards = true;
      if (!sees_samples_ && function.uses_any({ir::Op::Atomic, ir::Op::Mutex})) {
        return s_.refuse("a sample mask beside atomics, which would be made for each sample");
      }
    }
    PendingOutput& pending = outputs_[{output.kind, output.location}];
    pending.words[output.component] = literal(0);
    pending.conditional |= depth != 0 || !function.is_constant(inst.args[0], 1);
    pending.integer |= output.type != ir::NumberType::Float;
  }
  for (auto& [name, pending] : outputs_) {
    for (std::optional<Register>& word : pending.words) {
      if (word && pending.conditional) word = s_.variable(kZero);
    }
  }
  if (s_.program.stage == Stage::Pixel && writes_memory) {
    s_.alive = s_.compute(Shape::BackEnd, Opcode::SaveCoverage, {});
  } else if (s_.program.discards) {
    s_.alive = s_.variable(kOne);
  }
}

bool StageSelector::select(ir::Value value) {
  const ir::Inst& inst = s_.function[value];
  if (inst.op == ir::Op::StoreOutput) {
    store_output(inst);
  } else if (inst.op == ir::Op::Demote && s_.program.stage == Stage::Pixel) {
    s_.only_if(s_.truth_of(inst.args[0]), [&] { s_.copy(*s_.alive, kZero); });
  } else {
    return select_input(value);
  }
  return true;
}

void StageSelector::store_output(const ir::Inst& inst) {
  const auto output = ir::Output::unpack(inst.imm);
  PendingOutput& pending = outputs_[{output.kind, output.location}];
  Register& word = *pending.words[output.component];
  if (pending.conditional) {
    s_.only_if(s_.truth_of(inst.args[0]), [&] { s_.copy(word, s_.word(inst.args[1])); });
  } else {
    word = s_.word(inst.args[1]);
  }
}

void StageSelector::end() {
  if (s_.program.stage == Stage::Vertex) end_vertex();
  if (s_.program.stage == Stage::Pixel) end_fragment();
}

void StageSelector::write_vertex_outputs(u32 number, std::span<const Register> words) {
  while (!words.empty()) {
    // Lone results are worth collating, since they can be computed into place.
    u32 count = 0;
    const auto is_lone = [&](Register word) {
      return word.bank == Bank::Virtual &&
             s_.code.ranges[s_.code.range_of[word.index]].width == 1 &&
             std::count(words.begin(), words.end(), word) == 1;
    };
    while (count < words.size() && is_lone(words[count])) ++count;
    count = std::min(std::max(count, s_.run_length(words)), kMaxRepeat);
    Group group = make_group(Shape::Export, {Opcode::WriteVertex, {{Field::VertexOutput, number}}},
                             {s_.collate(words.first(count))});
    group.repeat = static_cast<u8>(count);
    s_.emit(group);
    number += count;
    words = words.subspan(count);
  }
}

void StageSelector::end_vertex() {
  const auto write = [&](Content content, u32 location,
                         std::span<const std::optional<Register>> words) {
    const Register first =
        s_.place({RegisterFile::VertexOutput, 0, u32(words.size()), content, location});
    write_vertex_outputs(first.index, filled(words));
  };
  const auto write_given = [&](Content content, OutputKind kind) {
    for (const auto& [name, pending] : outputs_) {
      if (name.first != kind) continue;
      size_t count = pending.words.size();
      while (!pending.words[count - 1]) --count;
      write(content, name.second, std::span(pending.words).first(count));
    }
  };
  write(Content::Position, 0, std::span(outputs_[{OutputKind::Position, 0}].words).first(4));
  write_given(Content::PointSize, OutputKind::PointSize);
  write_given(Content::Varying, OutputKind::Location);
  write_given(Content::ClipDistances, OutputKind::ClipDistance);
  write_given(Content::CullDistances, OutputKind::CullDistance);
  write_given(Content::Layer, OutputKind::Layer);
  write_given(Content::Viewport, OutputKind::Viewport);
  Group& last = s_.code.statements.back().group;
  if (last.repeat == 1) {
    last.phases[kBackEnd].opcode = Opcode::WriteEmitAndEndTask;
  } else {
    s_.emit(make_group(Shape::BackEnd, Opcode::EmitAndEndTask, {}));
  }
}

void StageSelector::apply_sample_mask(const PendingOutput& mask) {
  const Register own = s_.variable(kSampleNumber);
  const Register bit = s_.compute(Shape::Extract, {{}, {{Field::Shift, Shift::Right}}},
                                  {.s0 = kOne, .s1 = own, .s2 = filled(mask.words)[0], .s4 = own});
  s_.only_if({bit, true}, [&] { s_.copy(*s_.alive, kZero); });
}

void StageSelector::write_colour(Content content, u32 location, const PendingOutput& pending) {
  const std::array<PixelFormat, 8>& formats = s_.options.pixel_formats;
  if (location >= formats.size() || static_cast<u32>(formats[location]) >= kPixelPackings.size()) {
    return s_.fail(ErrorKind::InvalidInput, "a colour output has no pixel format");
  }
  const auto [count, format] = kPixelPackings[static_cast<u32>(formats[location])];
  if (format && pending.integer) {
    return s_.fail(ErrorKind::InvalidInput,
                   "an integer colour needs a pixel format of 32-bit components");
  }
  const u32 first = s_.place({RegisterFile::PixelOutput, 0, count, content, location}).index;
  const std::vector<Register> words = filled(std::span(pending.words).first(4));
  for (u32 i = 0; i < count; ++i) {
    if (!format) {
      s_.copy(pixel_output(first + i), words[i]);
      continue;
    }
    const size_t each = words.size() / count;
    pack_floats(s_, std::span(words).subspan(i * each, each),
                {{Field::Format, *format}, {Field::Scale, format != PackFormat::F16F16}},
                pixel_output(first + i));
  }
}

void StageSelector::end_fragment() {
  const auto depth = outputs_.find({OutputKind::Depth, 0});
  s_.program.writes_depth = depth != outputs_.end() && !s_.program.early_tests;
  if (const auto mask = outputs_.find({OutputKind::SampleMask, 0}); mask != outputs_.end()) {
    apply_sample_mask(mask->second);
  }
  s_.only_if({s_.program.discards ? *s_.alive : literal(1)}, [&] {
    if (s_.program.writes_depth || s_.program.discards) {
      s_.emit(s_.program.writes_depth ? make_group(Shape::Export, Opcode::DepthFeedback,
                                                   {filled(depth->second.words)[0]})
                                      : make_group(Shape::BackEnd, Opcode::AlphaFeedback,
                                                   {kZero, kZero, literal(kAlphaTestAlways)}));
      s_.code.statements.back().group.overlap_check = true;
    }
    for (const auto& [name, pending] : outputs_) {
      if (name.first == OutputKind::Location) write_colour(Content::Colour, name.second, pending);
      if (name.first == OutputKind::SecondSource) write_colour(Content::SecondColour, 0, pending);
    }
  });
}

}  // namespace relane::usc
