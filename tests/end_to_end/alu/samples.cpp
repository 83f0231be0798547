#include "end_to_end/alu/samples.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <set>
#include <sstream>

#include "end_to_end/alu/ps4_pro_encoding.hpp"
#include "harness/assemble.hpp"
#include "harness/generation.hpp"
#include "harness/sweeps.hpp"
#include "isa/opcode_numbers.hpp"

namespace relane::test {
namespace {

using isa::Encoding;
using isa::Family;
using isa::Opcode;
using isa::Type;

// A row is loaded into both register files from here on.
constexpr u32 kFirstOperand = 16;
constexpr u32 kFirstResult = 48;

u32 dwords_in(Type type) {
  if (type == Type::None || type == Type::Mask) return 0;
  return type == Type::B128 ? 4 : isa::is_64_bit(type) ? 2 : 1;
}

std::string registers(char file, const std::string& first, u32 count) {
  return fmt::format("{0}[{1}:{1}+{2}]", file, first, count - 1);
}

std::string operand_registers(char file, Type type, u32 operand) {
  const u32 place = type == Type::B128 ? 0 : place_of(kind_of(type), operand);
  return registers(file, std::to_string(kFirstOperand + place), dwords_in(type));
}

const char* vcc_name(isa::Dialect target) { return target.wave_size == 32 ? "vcc_lo" : "vcc"; }

/// How one form writes each source, with `{}` for its registers, and what follows the operands.
struct Form {
  std::string suffix;
  std::array<std::string, 3> sources{"{}", "{}", "{}"};
  std::string modifiers;
  char first_file = 'v';
};

class SampleMaker {
 public:
  SampleMaker(Opcode opcode, isa::Dialect target)
      : opcode_(opcode),
        info_(isa::info_of(opcode)),
        target_(target),
        encoding_(isa::shortest_encoding(opcode, target.arch)) {}

  void add_to(std::vector<Sample>& samples) const {
    if (info_.family == Family::ScalarAlu || info_.family == Family::ScalarCompare) {
      samples.push_back({opcode_, scalar_text(false)});
      samples.push_back({opcode_, scalar_text(true), true});
      return;
    }
    samples.push_back({opcode_, vector_text({})});
    for (const Form& form : decorated_forms())
      samples.push_back({opcode_, vector_text(form), true});
  }

 private:
  template <size_t kCount>
  std::string one_of(const std::array<const char*, kCount>& choices, u32 salt = 0) const {
    return choices[(static_cast<u32>(opcode_) * (salt + 1) / (salt / 2 + 1) + salt) % kCount];
  }
  u32 source_count() const {
    return static_cast<u32>(
        std::ranges::count_if(info_.src, [](Type type) { return type != Type::None; }));
  }

  std::string scalar_text(bool with_constant) const {
    std::string text(isa::mnemonic(opcode_, target_.arch));
    const std::string dst =
        info_.dst == Type::None ? "" : registers('s', "@", dwords_in(info_.dst));
    if (encoding_ == Encoding::Sopk) {
      return fmt::format("{} {}, {}", text,
                         dst.empty() ? operand_registers('s', Type::B32, 0) : dst,
                         with_constant ? "0x8000" : "0x7f");
    }
    text += " " + dst;
    for (u32 i = 0; i < source_count(); ++i) {
      const bool constant = with_constant && i + 1 == source_count();
      text += (i > 0 || !dst.empty() ? ", " : "") +
              (constant ? one_of(std::array{"-3", "0x80004", "33", "0"})
                        : operand_registers('s', info_.src[i], i));
    }
    return text;
  }

  std::string vector_text(const Form& form) const {
    std::vector<std::string> operands;
    const bool compares = info_.family == Family::VectorCompare;
    if (!compares) operands.push_back(registers('v', "@", dwords_in(info_.dst)));
    const bool only_exec = info_.has(isa::kWritesExec) && is_gfx10(target_.arch);
    if (info_.has(isa::kCarryOut) || (compares && !only_exec))
      operands.emplace_back(vcc_name(target_));
    for (u32 i = 0; i < source_count(); ++i) operands.push_back(source_text(form, i));

    std::string text = std::string(isa::mnemonic(opcode_, target_.arch)) + form.suffix;
    for (size_t i = 0; i < operands.size(); ++i) text += (i == 0 ? " " : ", ") + operands[i];
    return text + " " + form.modifiers;
  }

  std::string source_text(const Form& form, u32 i) const {
    const Type type = info_.src[i];
    if (type == Type::Mask) return vcc_name(target_);
    if ((i == 1 && info_.has(isa::kLiteralSrc1)) || (i == 2 && info_.has(isa::kLiteralSrc2))) {
      return type == Type::F16 ? "0xc248" : "0xc0490000";
    }
    // A swap changes its source, so that is a second result.
    if (opcode_ == Opcode::v_swap_b32) return "v[@+1]";
    const bool mixed_half = is_mix() && !form.modifiers.empty() && i != 1;
    return fmt::format(
        fmt::runtime(form.sources[i]),
        operand_registers(i == 0 ? form.first_file : 'v', mixed_half ? Type::F16 : type, i));
  }

  bool is_mix() const { return encoding_ == Encoding::Vop3p && info_.src[0] == Type::F32; }

  /// "[1,0,1]", for `count` operands.
  std::string bit_list(u32 count, u32 salt) const {
    std::string list;
    for (u32 i = 0; i < count; ++i)
      list += (i == 0 ? "[" : ",") + one_of(std::array{"1", "0", "1"}, salt + i);
    return list + "]";
  }

  Form with_signs(std::string suffix) const {
    Form form{.suffix = std::move(suffix)};
    for (u32 i = 0; i < form.sources.size(); ++i) {
      if (!isa::is_float(info_.src[i]) && opcode_ != Opcode::v_cndmask_b32) continue;
      form.sources[i] =
          info_.has(isa::kCarryOut) ? "-{}" : one_of(std::array{"-{}", "|{}|", "-|{}|"}, i);
    }
    return form;
  }

  Form sdwa_form() const {
    constexpr std::array kParts{"BYTE_0", "WORD_1", "BYTE_2", "DWORD",
                                "BYTE_3", "WORD_0", "BYTE_1"};
    constexpr std::array kHalves{"WORD_1", "WORD_0"};
    // A NaN's payload is not promised, so a float is never cut up.
    const auto part = [&](Type type, u32 salt) -> std::string {
      return type == Type::F32   ? "DWORD"
             : type == Type::F16 ? one_of(kHalves, salt)
                                 : one_of(kParts, salt);
    };
    Form form = with_signs("_sdwa");
    if (info_.family != Family::VectorCompare) {
      form.modifiers =
          fmt::format("dst_sel:{} dst_unused:UNUSED_{}", part(info_.dst, 2),
                      isa::is_float(info_.dst) ? one_of(std::array{"PAD", "PRESERVE"}, 3)
                                               : one_of(std::array{"PAD", "SEXT", "PRESERVE"}, 3));
    }
    for (u32 i = 0; i < std::min(source_count(), 2U); ++i) {
      if (form.sources[i] == "{}") form.sources[i] = one_of(std::array{"{}", "sext({})"}, 4 + i);
      form.modifiers += fmt::format(" src{}_sel:{}", i, part(info_.src[i], i));
    }
    return form;
  }

  Form constants_form() const {
    Form form{.first_file = 's'};
    const u32 last = source_count() - (info_.src[2] == Type::Mask ? 2 : 1);
    form.sources[last] =
        info_.condition == isa::Condition::Class ? one_of(std::array{"3", "0x36", "-8", "64"}, 2)
        : isa::is_float(info_.src[last])         ? one_of(std::array{"1.0", "-0.5", "0"})
                                                 : one_of(std::array{"7", "-1", "16", "0"});
    if (last == 2) form.sources[1] = isa::is_float(info_.src[1]) ? "0" : "8";
    return form;
  }

  std::vector<Form> decorated_forms() const {
    if (opcode_ == Opcode::v_swap_b32) return {};
    std::vector<Form> forms{constants_form(), {.modifiers = "clamp"}};
    const u32 count = source_count();
    // Drivers have short cuts for these.
    for (u32 i = 0; i < count && isa::is_float(info_.dst) && isa::is_float(info_.src[i]); ++i) {
      forms.insert(forms.begin(), Form{})->sources[i] = "0";
    }
    if (is_mix()) {
      forms.back() = with_signs("");
      forms.back().modifiers = "op_sel:" + bit_list(count, 0) + " op_sel_hi:[1,0,1] clamp";
      forms.push_back({.modifiers = "op_sel:[1,0,0] op_sel_hi:[1,0,1]"});
    } else if (encoding_ == Encoding::Vop3p) {
      const std::string selects =
          "op_sel:" + bit_list(count, 0) + " op_sel_hi:" + bit_list(count, 3);
      const std::string signs = " neg_lo:" + bit_list(count, 1) + " neg_hi:" + bit_list(count, 2);
      forms.push_back({.modifiers = selects + (isa::is_float(info_.dst) ? signs : "")});
    } else {
      if (isa::is_float(info_.src[0]) || opcode_ == Opcode::v_cndmask_b32)
        forms.push_back(with_signs(""));
      if (isa::is_float(info_.dst))
        forms.push_back({.modifiers = one_of(std::array{"mul:2", "mul:4", "clamp div:2"})});
      if (encoding_ != Encoding::Vop3) forms.push_back(sdwa_form());
      if (isa::is_16_bit(info_.src[0]))
        forms.push_back({.modifiers = "op_sel:" + bit_list(count + 1, 0)});
    }
    return forms;
  }

  Opcode opcode_;
  const isa::OpcodeInfo& info_;
  isa::Dialect target_;
  Encoding encoding_;
};

std::string placed(const std::string& text, u32 first_register) {
  std::string result;
  for (const char letter : text)
    result += letter == '@' ? std::to_string(first_register) : std::string(1, letter);
  return result + "\n";
}

/// From 1.
std::set<size_t> refused_lines(const std::string& source, isa::Dialect target) {
  const auto log =
      run_tool(fmt::format("llvm-mc-19 -triple=amdgcn -mcpu={} -mattr=+wavefrontsize{} $IN 2>&1 "
                           ">/dev/null | sed -n 's/^in:\\([0-9]*\\):.*error.*/\\1/p' >$OUT",
                           isa::traits_of(target.arch).llvm_processor, target.wave_size),
               source);
  std::set<size_t> lines;
  std::istringstream numbers(
      std::string(reinterpret_cast<const char*>(log.value().data()), log->size()));
  for (size_t line = 0; numbers >> line;) lines.insert(line);
  return lines;
}

void spell_as_words(std::vector<Sample>& samples) {
  std::vector<std::string> lines;
  for (const Sample& sample : samples) lines.push_back(placed(sample.text, 0));
  const std::vector<std::string> words = encode_for_ps4_pro(lines);
  for (size_t i = 0; i < samples.size(); ++i) samples[i].words = words[i];
}

std::string load_row(u32 threads, isa::Dialect target) {
  // gfx7 counts a scalar load's immediate offset in dwords, so the offset is in a register.
  std::string text = fmt::format("s_mul_i32 s9, s8, {}\n", 4 * kRowDwords * threads);
  for (u32 first = 0; first < kRowDwords; first += 8) {
    text += fmt::format("s_add_u32 s10, s9, {}\ns_buffer_load_dwordx8 {}, s[0:3], s10\n", 4 * first,
                        registers('s', std::to_string(kFirstOperand + first), 8));
  }
  text += fmt::format("s_mul_i32 s9, s8, {}\nv_or_b32 v1, s9, v0\n", threads);
  if (threads == 1) return text;
  text += fmt::format("v_mul_u32_u24 v2, {}, v1\n", 4 * kRowDwords);
  for (u32 first = 0; first < kRowDwords; first += 4) {
    text += fmt::format("buffer_load_dwordx4 {}, v2, s[0:3], 0 offen offset:{}\n",
                        registers('v', std::to_string(kFirstOperand + first), 4), 4 * first);
  }
  // A quarter of the random rows sit out.
  return text +
         fmt::format(
             "v_and_b32 v2, {}, v1\nv_cmp_ne_u32 {vcc}, {}, v2\ns_mov_b{bits} {active}, {vcc}\n",
             kEdgeRows + 5, kEdgeRows + 1, fmt::arg("vcc", vcc_name(target)),
             fmt::arg("bits", target.wave_size),
             fmt::arg("active", registers('s', "12", target.wave_size / 32)));
}

/// What a destination holds beforehand: an accumulator, or what inactive lanes keep.
u32 background(const Sample& sample, u32 dword) {
  const Kind kind = kind_of(sample.info().dst);
  return kFirstOperand + place_of(kind, dword < dwords_of(kind) ? 2 : 0) + dword % dwords_of(kind);
}

std::string run_scalar(const Sample& sample, u32 result) {
  constexpr u32 kScratch = 44;
  std::string text;
  for (u32 i = 0; i < sample.result_dwords(); ++i) {
    text += fmt::format("s_mov_b32 s{}, s{}\n", kScratch + i, background(sample, i));
  }
  text += fmt::format("s_bitcmp1_b32 s{}, 16\n", kFirstOperand + place_of(Kind::Short, 2));
  text += placed(sample.text, kScratch);
  text += fmt::format("s_cselect_b32 s{}, 1, 0\n", kScratch + sample.result_dwords());
  for (u32 i = 0; i < sample.columns(); ++i)
    text += fmt::format("v_mov_b32 v{}, s{}\n", result + i, kScratch + i);
  return text;
}

std::string run_vector(const Sample& sample, u32 result, isa::Dialect target) {
  std::string text;
  for (u32 i = 0; i < sample.result_dwords(); ++i) {
    text += fmt::format("v_mov_b32 v{}, v{}\n", result + i, background(sample, i));
  }
  text += "v_cmp_gt_i32 {vcc}, 0, v{coin}\ns_and_saveexec_b{bits} {saved}, {active}\n" +
          placed(sample.words.empty() ? sample.text : sample.words, result);
  if (sample.info().has(isa::kWritesExec)) text += "s_mov_b{bits} {vcc}, {exec}\n";
  text += "s_mov_b{bits} {exec}, {saved}\n";
  if (sample.columns() > sample.result_dwords()) text += "v_cndmask_b32 v{flag}, 0, 1, {vcc}\n";
  const u32 size = target.wave_size / 32;
  return fmt::format(
      fmt::runtime(text), fmt::arg("vcc", vcc_name(target)), fmt::arg("bits", target.wave_size),
      fmt::arg("exec", size == 1 ? "exec_lo" : "exec"),
      fmt::arg("coin", kFirstOperand + place_of(Kind::Short, 2)),
      fmt::arg("active", registers('s', "12", size)), fmt::arg("saved", registers('s', "14", size)),
      fmt::arg("flag", result + sample.result_dwords()));
}

}  // namespace

u32 Sample::result_dwords() const {
  if (info().family == Family::VectorCompare) return 0;
  return opcode == Opcode::v_swap_b32 ? 2 : dwords_in(info().dst);
}

u32 Sample::columns() const {
  const bool flag =
      is_scalar() || info().family == Family::VectorCompare || info().has(isa::kCarryOut);
  return result_dwords() + (flag ? 1 : 0);
}

Kind kind_of(Type type) {
  if (type == Type::F64) return Kind::Double;
  if (type == Type::F32) return Kind::Float;
  if (isa::is_float(type)) return Kind::Half;
  if (isa::is_64_bit(type) || type == Type::B128) return Kind::Long;
  return isa::is_16_bit(type) || isa::is_packed(type) ? Kind::Short : Kind::Int;
}

std::vector<Sample> make_samples(isa::Dialect target) {
  const bool pro = target.arch == Arch::Ps4Pro;
  std::vector<Sample> candidates;
  for (u32 number = 0; number < isa::kOpcodeCount; ++number) {
    const auto opcode = static_cast<Opcode>(number);
    if (sweep_of(opcode) != Sweep::Arithmetic || !isa::exists_on(opcode, target.arch)) continue;
    if (!pro || !isa::exists_on(opcode, Arch::Gfx700))
      SampleMaker(opcode, target).add_to(candidates);
  }
  std::string source;
  for (const Sample& sample : candidates) {
    source += placed(pro ? gfx10_twin(sample.text) : sample.text, kFirstResult);
  }
  const std::set<size_t> refused =
      refused_lines(source, pro ? isa::Dialect{Arch::Gfx1013, 64} : target);

  std::vector<Sample> samples;
  for (size_t i = 0; i < candidates.size(); ++i) {
    if (!refused.contains(i + 1)) {
      samples.push_back(candidates[i]);
    } else if (!candidates[i].decorated) {
      ADD_FAILURE() << "llvm-mc refuses " << candidates[i].text;
    }
  }
  if (pro) spell_as_words(samples);
  return samples;
}

Batch make_batch(std::span<const Sample> samples, isa::Dialect target) {
  Batch batch{.threads = samples[0].is_scalar() ? 1U : 64U};
  for (const Sample& sample : samples) batch.columns += sample.columns();
  batch.columns = align_up(batch.columns, 4U);
  batch.source = load_row(batch.threads, target) +
                 fmt::format("v_mul_u32_u24 v1, {}, v1\n", 4 * batch.columns);

  u32 filled = 0;
  u32 stored = 0;
  const auto store_up_to = [&](u32 end) {
    for (; stored + 4 <= end; stored += 4) {
      batch.source +=
          fmt::format("buffer_store_dwordx4 {}, v1, s[4:7], 0 offen offset:{}\n",
                      registers('v', std::to_string(kFirstResult + stored), 4), 4 * stored);
    }
  };
  for (const Sample& sample : samples) {
    batch.source += sample.is_scalar() ? run_scalar(sample, kFirstResult + filled)
                                       : run_vector(sample, kFirstResult + filled, target);
    store_up_to(filled += sample.columns());
  }
  store_up_to(batch.columns);
  batch.source += "s_endpgm\n";
  return batch;
}

}  // namespace relane::test
