#pragma once

#include "ir/function.hpp"
#include "support/bdd.hpp"

namespace relane::analysis {

/// Each Bool of a function as a formula over atoms: the Bools that no logic made, such as
/// comparisons. Two masks that are equal in every lane, however they were computed, get one Bdd.
///
/// A vote `Any(m)` is `m` or a variable that stands for the other lanes. The function may still be
/// growing.
class Truth {
 public:
  explicit Truth(const ir::Function& function) : function_(&function) {}

  /// For when the function has been moved.
  void follow(const ir::Function& function) { function_ = &function; }

  BddTable& table() { return table_; }

  Bdd of(ir::Value value) {
    if (value.id >= bdds_.size()) catch_up(value);
    return bdds_[value.id];
  }
  bool implies(ir::Value a, ir::Value b) { return a == b || table_.implies(of(a), of(b)); }

  /// Builds in where an atom is known to be false, and where true. No formula that has it may have
  /// been made yet.
  void restrict_atom(ir::Value atom, Bdd is_false, Bdd is_true) {
    const Bdd free = table_.both(of(atom), BddTable::negate(is_false));
    bdds_[atom.id] = table_.either(is_true, free);
  }

  /// The value that a variable stands for; none for one that the table made by giving up.
  ir::Value source_of(BddTable::Variable variable) const {
    return variable < sources_.size() ? sources_[variable] : ir::Value{};
  }

 private:
  void catch_up(ir::Value value);
  Bdd derive(ir::Value value);
  Bdd variable_for(ir::Value value);

  const ir::Function* function_;
  BddTable table_;
  SmallVector<Bdd, 128> bdds_;
  SmallVector<ir::Value, 32> sources_;
};

}  // namespace relane::analysis
