// A SPIR-V module split into instructions, with its definitions and decorations indexed.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "relane/error.hpp"
#include "support/bits.hpp"

namespace relane::spirv_reader {

// Scoped enumerations can hold any word of the input. They go in our namespace because the emitter
// uses unscoped ones of the same names.
#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.hpp11>

using Id = u32;

struct Instruction {
  spv::Op opcode = spv::Op::OpNop;
  u32 offset = 0;
  Id type = 0;
  Id result = 0;
  /// Those after the type and the result.
  std::span<const u32> operands;

  u32 size() const { return static_cast<u32>(operands.size()); }
  /// A missing operand reads as 0, which is never an id.
  u32 operator[](u32 index) const { return index < size() ? operands[index] : 0; }
  std::string text_at(u32 index) const;
};

class Module {
 public:
  static constexpr u32 kWhole = ~0U;

  /// The module refers to `words`.
  static Result<Module> parse(std::span<const u32> words);

  /// Ends in an OpFunctionEnd of our own, so that no walk needs to check for the end.
  const std::vector<Instruction>& instructions() const { return instructions_; }
  u32 id_bound() const { return static_cast<u32>(uses_.size()); }
  /// The last instruction, if nothing defines `id`.
  const Instruction& definition(Id id) const;
  /// The first operand of a decoration of `id`, or of one of its members.
  std::optional<u32> decoration(Id id, spv::Decoration kind, u32 member = kWhole) const;
  /// These two count any word that equals the id, so they may overstate.
  bool leaves_its_block(Id id) const { return uses_[id].leaves_block; }
  u32 branches_to(Id label) const { return label < id_bound() ? uses_[label].branches : 0; }

 private:
  struct Decoration {
    Id target;
    u32 member;
    spv::Decoration kind;
    u32 value;

    auto operator<=>(const Decoration&) const = default;
  };
  struct Uses {
    u32 definition = ~0U;
    u32 branches = 0;
    bool leaves_block = false;
  };

  void index_uses();

  std::vector<Instruction> instructions_;
  std::vector<Decoration> decorations_;
  std::vector<Uses> uses_;
};

}  // namespace relane::spirv_reader
