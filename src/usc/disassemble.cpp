#include <fmt/core.h>

#include "usc/accesses.hpp"
#include "usc/binary.hpp"
#include "usc/forms.hpp"
#include "usc/sample_control.hpp"

namespace relane::usc {
namespace {

/// Word number `value` of a list, or the number itself where the list has "?" or has ended.
std::string word(std::string_view words, u32 value) {
  for (u32 i = 0; i < value && !words.empty(); ++i) {
    words.remove_prefix(std::min(words.find(' '), words.size() - 1) + 1);
  }
  words = words.substr(0, words.find(' '));
  return words.empty() || words == "?" ? std::to_string(value) : std::string(words);
}

std::string feed_name(Feed feed) { return word("ft0 ft1 ft2 fte", static_cast<u32>(feed)); }

std::string register_name(Register reg, u32 count) {
  if (reg.is_indexed()) {
    const u32 number = reg.bank == Bank::Indexed1 ? 1 : 0;
    if (reg.index % 8 == kIndex0.index) return fmt::format("idx{}", number);
    return fmt::format("{}[idx{}+{}]", word("r vi cf sh ? ? cfa po", reg.index % 8), number,
                       reg.index / 8);
  }
  const std::string bank = word("sr r vi cf sh cfa ? ? % #", static_cast<u32>(reg.bank));
  if (count <= 1 || constant_value(reg)) return fmt::format("{}{}", bank, reg.index);
  return fmt::format("{}[{}..{}]", bank, reg.index, reg.index + count - 1);
}

std::string suffix(const Operation& operation, Field field, std::string_view text) {
  return operation.has(field) ? std::string(text) : std::string();
}

std::string choice(const Operation& operation, Field field, std::string_view words) {
  return "." + word(words, operation.get(field));
}

std::string format_text(const Operation& operation) {
  return choice(operation, Field::Format,
                "u8888 s8888 o8888 u1616 s1616 o1616 u32 s32 u1010102 s1010102 u111110 s111110 "
                "f111110 ? f16f16 f32 cov ? ? ? ? ? ? ? ? ? ? ? ? ? zero one") +
         suffix(operation, Field::Scale, ".scale") + suffix(operation, Field::TowardZero, ".rtz");
}

std::string arithmetic_text(const Operation& operation, u32 phase) {
  const Opcode opcode = operation.opcode;
  if (opcode == Opcode::Unpack) {
    return fmt::format("{} ft{}, s{}.e{}", format_text(operation), phase, phase * 3,
                       operation.get(Field::Element));
  }
  const bool wide = opcode == Opcode::Add6432 || opcode == Opcode::IMad64;
  std::string text =
      fmt::format("{}{} ft{}{}", suffix(operation, Field::Saturate, ".sat"),
                  suffix(operation, Field::Signed, ".s"), phase, wide ? ", fte" : "");
  const bool ternary = opcode == Opcode::FMad || opcode >= Opcode::Add6432;
  const u32 count = ternary ? 3 : opcode <= Opcode::FMul ? 2 : 1;
  for (u32 i = 0; i < count; ++i) {
    text += fmt::format(", s{}", phase * 3 + i);
    if (i == (ternary ? 2 : 0)) text += suffix(operation, Field::Floor, ".flr");
    text += suffix(operation, std::array{Field::Absolute0, Field::Absolute1, Field::Absolute2}[i],
                   ".abs");
    text +=
        suffix(operation, std::array{Field::Negate0, Field::Negate1, Field::Negate2}[i], ".neg");
  }
  return text + (opcode == Opcode::IMad64 ? ", is0" : "") +
         suffix(operation, Field::CarryIn, ", p0");
}

std::string test_text(const Operation& test) {
  return fmt::format("{}{} ftt{}, is1{}", choice(test, Field::Test, "z gz gez c e g ge ne l le"),
                     choice(test, Field::TestType, "f32 u16 s16 u8 s8 u32 s32"),
                     suffix(test, Field::WritesPredicate, ", p0"),
                     test.get<Test>(Field::Test) >= Test::Equal ? ", is2" : "");
}

std::string move_text(const Operation& move, const Group& group) {
  std::string text;
  if (move.get(Field::ByteMask) != 0xf)
    text = fmt::format(".bytes{:04b}", move.get(Field::ByteMask));
  text += move.has(Field::Always) ? " true" : " ftt";
  if (group.results[0])
    text += fmt::format(", w0, {}, is4", feed_name(move.get<Feed>(Field::Moved0)));
  if (group.results[1])
    text += fmt::format(", w1, {}, is5", feed_name(move.get<Feed>(Field::Moved1)));
  return text;
}

std::string iterator_text(const Operation& operation) {
  const u32 counter = operation.get(Field::Counter);
  const std::string kind = suffix(operation, Field::Perspective, "p") +
                           choice(operation, Field::Position, "pixel sample centroid") +
                           suffix(operation, Field::Saturate, ".sat");
  if (operation.opcode == Opcode::Iterate) {
    return fmt::format("{} s3, drc{}, s0{}, {}", kind, counter,
                       suffix(operation, Field::Perspective, ", s2"), operation.count());
  }
  const std::string w = fmt::format(", cf{}", operation.get(Field::WPlane) * kPlaneSize);
  return fmt::format("{} r{}, drc{}, cf{}{}, {}", kind, operation.get(Field::Target), counter,
                     operation.get(Field::Plane) * kPlaneSize,
                     suffix(operation, Field::Perspective, w), operation.count());
}

std::string memory_text(const Operation& operation) {
  const bool counted =
      operation.opcode == Opcode::LoadCounted || operation.opcode == Opcode::StoreCounted;
  const std::string count = counted ? fmt::format("s{}", operation.get(Field::CountSource))
                                    : std::to_string(operation.count());
  const std::string data =
      operation.opcode <= Opcode::LoadCounted
          ? " s3"
          : fmt::format("{} s{}", choice(operation, Field::DataSize, "8 16 32"),
                        operation.get(Field::DataSource));
  return fmt::format("{}, drc{}, {}, s{}", data, operation.get(Field::Counter), count,
                     operation.get(Field::AddressSource));
}

std::string sample_text(const Operation& operation) {
  const SampleControl control = SampleControl::of(operation);
  std::string text = fmt::format("{}d{}", u32{control.dimensions},
                                 suffix(operation, Field::Normalises, ".fcnorm"));
  for (u32 bit = 0; bit < 6; ++bit) {
    if (test_bit(control.options, bit)) text += "." + word("tao soo sno nncoords proj pplod", bit);
  }
  return text +
         suffix(operation, Field::LodMode,
                choice(operation, Field::LodMode, "? bias replace gradient")) +
         suffix(operation, Field::SampleOutput,
                choice(operation, Field::SampleOutput, "? data info both")) +
         suffix(operation, Field::WritesTexel, ".wrt") +
         fmt::format(" s4, drc{}, s0, s1, s2, {}", operation.get(Field::Counter),
                     u32{control.channels});
}

std::string first_bitwise_text(const Operation& first, const Group& group) {
  std::string text = first.opcode >= Opcode::BitImmediate
                         ? fmt::format(" ft0, ft1, s0, {}", first.get(Field::Immediate))
                         : " ft0, ft1, s0, s1";
  if (group.phases[kPhase1] || group.results[1]) {
    text +=
        fmt::format("; p0s1: {} ft2, s2", word("byp shfl rev lsl", first.get(Field::FirstShift)));
  }
  if (group.results[1]) {
    text += fmt::format("; p0cnt: {} ft3, {}", word("cbs byp ftb", first.get(Field::BitCount)),
                        first.has(Field::CountShifted) ? "ft2" : "s2");
  }
  return text;
}

/// What follows the mnemonic.
std::string operand_text(const Group& group, Phase phase) {
  const Operation& op = group.phases[phase];
  const u32 counter = op.get(Field::Counter);
  switch (op.opcode) {
    case Opcode::Pack:
      return format_text(op) +
             (op.get<PackFormat>(Field::Format) < PackFormat::Zero ? " ft2, is3" : " ft2");
    case Opcode::Test: return test_text(op);
    case Opcode::Move: return move_text(op, group);
    case Opcode::WriteVertex:
    case Opcode::WriteEmitAndEndTask: return fmt::format(" vo{}, w0", op.get(Field::VertexOutput));
    case Opcode::DepthFeedback: return " drc0, w0";
    case Opcode::AlphaFeedback: return " drc0, s0, s1, s2";
    case Opcode::Iterate:
    case Opcode::DirectIterate: return iterator_text(op);
    case Opcode::IssueFence:
      return fmt::format(" drc{}, s{}", counter, op.get(Field::AddressSource));
    case Opcode::Load:
    case Opcode::LoadCounted:
    case Opcode::Store:
    case Opcode::StoreCounted: return memory_text(op);
    case Opcode::Sample: return sample_text(op);
    case Opcode::Atomic:
      return fmt::format(
          "{} s{}, drc{}, s{}",
          choice(op, Field::AtomicOp, "add sub xchg ? umin imin umax imax and or xor"),
          op.get(Field::DataSource), counter, op.get(Field::AddressSource));
    case Opcode::BitBypass:
    case Opcode::BitMask:
    case Opcode::BitShort:
    case Opcode::BitImmediate: return first_bitwise_text(op, group);
    case Opcode::Logic:
      return fmt::format("{} ft4, ft2{}, s3{}",
                         choice(op, Field::Logic, "or and xor ? nor nand xnor byp"),
                         suffix(op, Field::MaskA, "&ft1"), suffix(op, Field::MaskB, "&~ft1"));
    case Opcode::Shift:
      return choice(op, Field::Shift, "lsl shr rol cps asr_twb asr_pwb asr_mtb asr_ftb") +
             " ft5, ft4, s4" +
             suffix(op, Field::WritesPredicate,
                    fmt::format("; p2tst: {} p0, {}", op.has(Field::TestNonZero) ? "nz" : "z",
                                op.has(Field::TestCount) ? "ft3" : "ft5"));
    case Opcode::Branch:
      return fmt::format("{} {:+#x}",
                         suffix(op, Field::Lanes, choice(op, Field::Lanes, "? allinst anyinst")),
                         branch_distance(op));
    case Opcode::MaskSet: return choice(op, Field::When, "always p0 never !p0") + " w0, s0, s2";
    case Opcode::MaskStart:
    case Opcode::MaskElse:
    case Opcode::MaskLoop:
      return fmt::format("{} w0, s0, {}", choice(op, Field::When, "always p0 never !p0"),
                         op.get(Field::Adjust));
    case Opcode::MaskEnd: return fmt::format(" w0, s0, {}", op.get(Field::Adjust));
    case Opcode::Wait: return fmt::format(" drc{}", counter);
    case Opcode::Mutex:
      return fmt::format("{} {}", choice(op, Field::Lock, "release sleep wakeup lock"),
                         op.get(Field::Mutex));
    case Opcode::Nop: return group.ends ? ".end" : "";
    default: return op.opcode <= Opcode::IMad64 ? arithmetic_text(op, phase) : "";
  }
}

/// Appends " a, b, c", leaving out empty items.
void append_list(std::string& text, std::span<const std::string> items) {
  std::string_view separator = " ";
  for (const std::string& item : items) {
    if (item.empty()) continue;
    (text += separator) += item;
    separator = ", ";
  }
}

void append_operands(std::string& text, const Group& group) {
  const Accesses accesses = accesses_of(group);
  const Routing& routing = group.routing;
  std::array<std::string, 6> sources;
  std::array<std::string, 6> selectors{
      fmt::format("is0=s{}", routing.through),   "is1=" + feed_name(routing.test_left),
      "is2=" + feed_name(routing.test_right),    "is3=" + feed_name(routing.pack),
      "is4/w0=" + feed_name(routing.results[0]), "is5/w1=" + feed_name(routing.results[1])};
  std::array<std::string, 2> results;
  for (u32 i = 0; i < sources.size(); ++i) {
    if (const u32 count = accesses.sources[i].count; count != 0 && group.sources[i]) {
      sources[i] = fmt::format("s{}={}", i, register_name(*group.sources[i], count));
    }
    if (!test_bit(accesses.selectors, i)) selectors[i].clear();
    if (i < results.size() && group.results[i]) {
      results[i] =
          fmt::format("w{}={}", i, register_name(*group.results[i], accesses.result_count));
    }
  }
  append_list(text, sources);
  append_list(text, selectors);
  append_list(text, results);
}

}  // namespace

std::string disassemble(const Group& group) {
  constexpr std::array kPhaseNames{"p0 p1 p2pck p2tst p2mov backend", "p0bm p1 p2s2", "ctrl"};
  constexpr std::array kConditions{"", "if(p0) ", "(ignorepe) ", "if(!p0) "};
  const auto unit = static_cast<u32>(group.unit);
  const std::string repeat = group.repeat > 1 ? fmt::format("(rpt{}) ", group.repeat) : "";
  std::string text =
      fmt::format("{}{}{}{{ {}", kConditions[static_cast<u32>(group.condition)],
                  group.atomic ? "(atomic) " : "", repeat, word("main bitwise control", unit));
  for (u32 phase = 0; phase < kPhaseCount; ++phase) {
    if (!group.phases[phase]) continue;
    text += fmt::format(" {}: {}{}{};", word(kPhaseNames[unit], phase), repeat,
                        mnemonic(group.phases[phase].opcode),
                        operand_text(group, static_cast<Phase>(phase)));
  }
  append_operands(text, group);
  return text + (group.ends && group.unit != Unit::Control ? " } end" : " }");
}

std::string disassemble(const DecodedProgram& program) {
  std::string text;
  for (u32 i = 0; i < program.groups.size(); ++i) {
    const Group& group = program.groups[i];
    text += fmt::format("\t{}: {}  // {:#x}", i, disassemble(group), program.offsets[i]);
    if (group.overlap_check) text += ", overlap check";
    if (group.is(Opcode::Branch)) {
      const std::optional<u32> target = program.branch_target(i);
      text += target ? fmt::format(", to {}", *target) : ", to no group";
    }
    text += '\n';
  }
  return text;
}

}  // namespace relane::usc
