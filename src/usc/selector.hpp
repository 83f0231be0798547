// Instruction selection. An IR value is a list of words, each in a register of its own, so taking a
// vector apart is free; `collate` puts one together again where a group needs it whole.
#pragma once

#include <span>

#include "ir/function.hpp"
#include "relane/usc.hpp"
#include "usc/code.hpp"
#include "usc/register_map.hpp"
#include "usc/shapes.hpp"

namespace relane::usc {

struct Selection {
  Code code;
  /// All but its code, counts and layout.
  Program program;
};

Result<Selection> select(const ir::Function& function, RegisterMap& registers,
                         const Options& options);

/// What the parts of selection share. The first error sticks.
class Selector {
 public:
  Selector(const ir::Function& source, RegisterMap& registers, const Options& chosen);

  const ir::Function& function;
  const Options& options;
  Code code;
  Program program;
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
  /// Up to the last one that anything reads.
  u32 components_used(ir::Value value) const { return components_used_[value]; }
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
  /// Likewise, but always in a new range.
  Register copy_whole(std::span<const Register> words);

  /// The first of `count` shared or coefficient registers, from the one whose number is `number`.
  /// If that takes `index`, they can be used only until it is next set.
  Register numbered(Bank bank, ir::Value number, u32 count, Register index = kIndex0);
  /// A register that holds what shared register `number` does.
  Register shared_word(u32 number);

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

  /// For a write to memory that others see.
  template <typename Body>
  void only_if_alive(ir::Value predicate, const Body& body) {
    only_if({alive.value_or(literal(1))}, [&] { only_if(truth_of(predicate), body); });
  }

  /// The registers for `wanted`, which takes the next free ones of its file on first use.
  Register place(const Placement& wanted);

 private:
  void set_index(Register index, Register number);

  RegisterMap& registers_;
  ir::ValueMap<u8> components_used_;
  ir::ValueMap<u32> first_word_;
  std::vector<Register> words_;
};

/// Each of these returns false if the instruction is not its kind.
bool select_arithmetic(Selector& s, ir::Value value);
bool select_memory(Selector& s, ir::Value value);
bool select_state(Selector& s, ir::Value value);

/// Packs floats into one word, which goes to `target` if there is one.
Register pack_floats(Selector& s, std::span<const Register> floats, Fields format,
                     std::optional<Register> target = std::nullopt);

}  // namespace relane::usc
