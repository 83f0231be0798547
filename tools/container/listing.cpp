// The text of `relane disasm`.

#include <algorithm>

#include "container/container.hpp"
#include "container/printable.hpp"
#include "isa/decode/decoder.hpp"
#include "isa/text/assemblable.hpp"
#include "isa/text/disassembler.hpp"
#include "support/bytes.hpp"
#include "support/error.hpp"

namespace relane::container {
namespace {

class Listing {
 public:
  explicit Listing(const Container& container)
      : container_(container),
        code_(*container.code),
        dialect_{container.arch, container.wave_size} {
    text_ = fmt::format("; llvm-mc -triple=amdgcn -mcpu={} -mattr=+wavefrontsize{}\n",
                        isa::traits_of(dialect_.arch).llvm_processor, dialect_.wave_size);
  }

  /// Decoding starts afresh at each function, so that data before one can't swallow its start.
  void add_range(CodeRange range) {
    u32 at = range.offset;
    const u32 end = range.offset + range.size;
    for (const Symbol& symbol : container_.symbols) {
      if (symbol.offset < at || symbol.offset >= end) continue;
      add_code(at, symbol.offset);
      text_ += fmt::format("\n; {}:\n", printable(symbol.name));
      at = symbol.offset;
    }
    add_code(at, end);
  }

  std::string finish() { return std::move(text_); }

 private:
  void add_code(u32 at, u32 end) {
    while (end - at >= 4) {
      const auto instruction = isa::decode(code_.first(end), at, dialect_);
      if (instruction) {
        add_instruction(*instruction);
        at += instruction->size;
      } else if (const u32 zeroes = count_zeroes(at, end); zeroes > 4) {
        add_line(fmt::format(".zero {}", zeroes), at, 0, "");
        at += zeroes;
      } else {
        add_line(directive(at, 4), at, 4, instruction.error().message);
        at += 4;
      }
    }
    for (; at < end; ++at)
      add_line(fmt::format(".byte {:#04x}", load_le<u8>(code_, at)), at, 0, "");
  }

  u32 count_zeroes(u32 at, u32 end) const {
    u32 size = 0;
    while (end - at - size >= 4 && load_le<u32>(code_, at + size) == 0) size += 4;
    return size;
  }

  void add_instruction(const isa::Instruction& instruction) {
    const std::string text = isa::disassemble(instruction);
    const u32 at = instruction.offset;
    if (!isa::is_assemblable(instruction, dialect_.arch)) {
      return add_line(directive(at, instruction.size), at, instruction.size, text);
    }
    const isa::Flow flow = instruction.info().flow;
    const bool branches = flow == isa::Flow::Branch || flow == isa::Flow::Conditional ||
                          instruction.opcode == isa::Opcode::s_call_b64;
    add_line(text, at, instruction.size,
             branches ? fmt::format("to {:06x}", instruction.branch_target()) : "");
  }

  std::string directive(u32 at, u32 size) const {
    std::string text = ".long";
    for (u32 i = 0; i < size; i += 4) {
      text += fmt::format("{} {:#010x}", i == 0 ? "" : ",", load_le<u32>(code_, at + i));
    }
    return text;
  }

  void add_line(std::string_view source, u32 at, u32 size, std::string_view remark) {
    text_ += fmt::format("  {:<57} ; {:06x}:", source, at);
    for (u32 i = 0; i < size; i += 4) text_ += fmt::format(" {:08x}", load_le<u32>(code_, at + i));
    if (!remark.empty()) text_ += fmt::format("  {}", remark);
    text_ += '\n';
  }

  const Container& container_;
  Bytes code_;
  isa::Dialect dialect_;
  std::string text_;
};

}  // namespace

std::string list_code(const Container& container) {
  Listing listing(container);
  for (const CodeRange& range : container.text) listing.add_range(range);
  return listing.finish();
}

Result<void> check_code(const Container& container) {
  const Bytes code = *container.code;
  std::vector<bool> seen(code.size() / 4 + 1);
  std::vector<u32> pending;
  for (const StoredShader& stored : container.shaders) pending.push_back(stored.entry);
  const auto is_text = [&](i64 at) {
    return std::any_of(container.text.begin(), container.text.end(), [&](const CodeRange& range) {
      return at >= range.offset && at - range.offset < range.size;
    });
  };
  while (!pending.empty()) {
    const u32 at = pending.back();
    pending.pop_back();
    if (!is_text(at) || seen[at / 4]) continue;
    seen[at / 4] = true;
    const auto instruction = isa::decode(code, at, {container.arch, container.wave_size});
    if (!instruction) return pass_on(instruction);
    using enum isa::Flow;
    const isa::Flow flow = instruction->info().flow;
    if ((flow == Branch || flow == Conditional) && is_text(instruction->branch_target())) {
      pending.push_back(static_cast<u32>(instruction->branch_target()));
    }
    if (flow != Branch && flow != Jump && flow != End)
      pending.push_back(instruction->next_offset());
  }
  return {};
}

}  // namespace relane::container
