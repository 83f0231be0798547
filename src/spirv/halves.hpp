#pragma once

#include <optional>

#include "spirv/emitter.hpp"

namespace relane::spirv {

/// Writes what needs the host's f16 type.
class Halves {
 public:
  explicit Halves(Emitter& emitter) : e_(emitter) {}

  Id widened(const ir::Inst& half_to_float);
  Id narrowed(const ir::Inst& float_to_half);
  /// Of an Op::Halves.
  Id arithmetic(ir::Value value);

  bool are_used() const { return are_used_; }
  bool are_rounded() const { return are_rounded_; }

 private:
  Id type(u32 count);
  Id as_pair(ir::Value word);
  Id as_word(Id low_half);
  Id operand(const ir::Inst& inst, u32 i);

  Emitter& e_;
  /// The result of each Op::Halves before it was cast to a word, so that the next needs no cast.
  std::optional<ir::ValueMap<Id>> results_;
  bool are_used_ = false;
  bool are_rounded_ = false;
};

}  // namespace relane::spirv
