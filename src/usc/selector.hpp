// Instruction selection. An IR value is a list of words, each in a register of its own, so taking a
// vector apart is free; `collate` puts one together again where a group needs it whole.
#pragma once

#include <span>

#include "ir/function.hpp"
#include "relane/usc.hpp"
#include "usc/back_end.hpp"
#include "usc/code.hpp"
#include "usc/shapes.hpp"

namespace relane::usc {

struct Selection {
  Code code;
  /// All but its code and counts.
  Program program;
  std::vector<BufferName> buffers;
};

Result<Selection> select(const ir::Function& function, u32 push_constant_bytes,
                         const Options& options);

/// What the parts of selection share. The first error sticks.
class Selector {
 public:
  Selector(const ir::Function& source, const Options& chosen);

  const ir::Function& function;
  const Options& options;
  Code code;
  Program program;
  std::vector<BufferName> buffers;
  /// The instruction that errors belong to.
  ir::Value current;
  std::optional<Error> error;
  /// In a fragment shader that needs to know: zero once the lane may not write memory.
  std::optional<Register> alive;

  void fail(ErrorKind kind, std::string message);
  void refuse(std::string_view what);

  u32 word_count(ir::Value value) const;
  Register word(ir::Value value, u32 index = 0) const;
  std::vector<Register> words(ir::Value value) const;
  void define(ir::Value value, std::span<const Register> words);
  void define(ir::Value value, Register first, u32 count = 1);

  void emit(const Group& group) { code.statements.push_back({.group = group}); }
  /// Into a new virtual register.
  Register compute(Shape shape, const Operation& operation, const Sources& sources);
  void copy(Register target, Register source) { emit(copy_group(target, source)); }
  /// A new virtual register that may be written again.
  Register variable(Register initial);

  /// How many of `words`, from the first, lie in consecutive registers already.
  u32 run_length(std::span<const Register> words) const;
  /// The first of consecutive registers that hold `words`.
  Register collate(std::span<const Register> words);

  /// Holds where `word` is zero, or where it is not.
  struct Truth {
    Register word;
    bool on_zero = false;
  };
  Truth truth_of(ir::Value condition) const;
  void mark(Marker marker) { code.statements.push_back({marker}); }
  void mark(Marker marker, Truth truth);

  /// Runs what `body` emits only where `truth` holds.
  template <typename Body>
  void only_if(Truth truth, const Body& body) {
    if (truth.word.bank == Bank::Literal && (truth.word.index == 0) == truth.on_zero) return body();
    mark(Marker::If, truth);
    body();
    mark(Marker::Else);
    mark(Marker::EndIf);
  }

  /// The registers for `wanted`, which takes the next free ones of its file on first use.
  Register place(Placement wanted);

 private:
  ir::ValueMap<u32> first_word_;
  std::vector<Register> words_;
  std::array<u32, 5> file_sizes_{};
};

/// Each of these returns false if the instruction is not its kind.
bool select_arithmetic(Selector& s, ir::Value value);
bool select_memory(Selector& s, ir::Value value, u32 push_constant_words);

/// Packs floats into one word, which goes to `target` if there is one.
Register pack_floats(Selector& s, std::span<const Register> floats, Fields format,
                     std::optional<Register> target = std::nullopt);

}  // namespace relane::usc
