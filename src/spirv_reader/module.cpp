#include "spirv_reader/module.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace relane::spirv_reader {
namespace {

constexpr u32 kHeaderWords = 5;
constexpr u32 kMaxWords = 1 << 22;
constexpr u32 kMaxIds = 1 << 19;

tl::unexpected<Error> malformed(size_t word, std::string message) {
  return tl::unexpected(
      Error{ErrorKind::InvalidInput, std::move(message), static_cast<u32>(word * 4)});
}

}  // namespace

std::string Instruction::text_at(u32 index) const {
  std::string text;
  for (u32 byte = index * 4; byte / 4 < size(); ++byte) {
    const auto letter = static_cast<char>(operands[byte / 4] >> (byte % 4 * 8));
    if (letter == 0) break;
    text += letter >= ' ' && letter <= '~' ? letter : '?';
  }
  return text;
}

Result<Module> Module::parse(std::span<const u32> words) {
  if (words.size() < kHeaderWords || words[0] != spv::MagicNumber) {
    return fail(ErrorKind::InvalidInput, "this is not a SPIR-V module");
  }
  if (words.size() > kMaxWords || words[3] > kMaxIds) {
    return fail(ErrorKind::LimitExceeded, "a SPIR-V module is limited to {} words and {} ids",
                kMaxWords, kMaxIds);
  }
  Module module;
  module.uses_.resize(words[3] + 1);
  for (size_t at = kHeaderWords; at < words.size(); at += words[at] >> 16) {
    Instruction inst{static_cast<spv::Op>(words[at] & 0xffff), static_cast<u32>(at * 4)};
    bool has_result = false;
    bool has_type = false;
    spv::HasResultAndType(inst.opcode, &has_result, &has_type);
    const u32 size = words[at] >> 16;
    const u32 first = 1 + u32{has_type} + u32{has_result};
    if (size < first || size > words.size() - at) {
      return malformed(at, "a SPIR-V instruction is cut short");
    }
    inst.operands = words.subspan(at + first, size - first);
    if (has_type) inst.type = words[at + 1];
    if (has_result) {
      inst.result = words[at + first - 1];
      if (inst.result == 0 || inst.result >= words[3] ||
          module.uses_[inst.result].definition != Uses{}.definition) {
        return malformed(at, fmt::format("%{} is out of bounds, or defined twice", inst.result));
      }
      module.uses_[inst.result].definition = static_cast<u32>(module.instructions_.size());
    }
    if (inst.opcode == spv::Op::OpDecorate || inst.opcode == spv::Op::OpDecorateId) {
      module.decorations_.push_back({inst[0], kWhole, spv::Decoration(inst[1]), inst[2]});
    } else if (inst.opcode == spv::Op::OpMemberDecorate) {
      module.decorations_.push_back({inst[0], inst[1], spv::Decoration(inst[2]), inst[3]});
    }
    module.instructions_.push_back(inst);
  }
  module.instructions_.push_back({spv::Op::OpFunctionEnd, static_cast<u32>(words.size_bytes())});
  std::sort(module.decorations_.begin(), module.decorations_.end());
  module.index_uses();
  return module;
}

void Module::index_uses() {
  u32 block = 0;
  for (u32 at = 0; at < instructions_.size(); ++at) {
    const Instruction& inst = instructions_[at];
    if (inst.opcode == spv::Op::OpLabel) block = at;
    if (block == 0) continue;
    const bool branches = inst.opcode >= spv::Op::OpBranch && inst.opcode <= spv::Op::OpSwitch;
    for (const u32 word : inst.operands) {
      if (word >= id_bound()) continue;
      Uses& uses = uses_[word];
      uses.branches += branches ? 1 : 0;
      uses.leaves_block |= uses.definition < block || uses.definition > at;
    }
  }
}

const Instruction& Module::definition(Id id) const {
  const bool defined = id < id_bound() && uses_[id].definition < instructions_.size();
  return defined ? instructions_[uses_[id].definition] : instructions_.back();
}

std::optional<u32> Module::decoration(Id id, spv::Decoration kind, u32 member) const {
  const auto found =
      std::lower_bound(decorations_.begin(), decorations_.end(), Decoration{id, member, kind, 0});
  if (found == decorations_.end() || *found != Decoration{id, member, kind, found->value}) {
    return std::nullopt;
  }
  return found->value;
}

}  // namespace relane::spirv_reader
