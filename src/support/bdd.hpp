#pragma once

#include "support/bits.hpp"
#include "support/small_vector.hpp"

namespace relane {

/// A Boolean function. Within one BddTable, equal functions have equal ids.
enum class Bdd : u32 { False = 0, True = 1 };

/// Reduced ordered binary decision diagrams, with complemented edges. The newest variable is on
/// top, so narrowing a mask by a new condition, and widening it again, take constant time.
///
/// An operation that grows too costly gives up and returns a new variable: a function about which
/// nothing is known. That loses facts and never invents one. All operations draw on one allowance,
/// which grows with the number of variables, so many costly ones are no worse than a few.
class BddTable {
 public:
  using Variable = u32;

  BddTable();

  Bdd new_variable() {
    allowance_ += kFuelPerVariable;
    return unknown();
  }
  /// How many nodes a search of diagrams may visit: `wanted`, while the allowance lasts.
  u32 fuel_for_search(u32 wanted) const { return allowance_ > 0 ? wanted : kLeastFuel; }
  /// Variables count from 1, so this is also the newest one.
  Variable variable_count() const { return static_cast<Variable>(variables_.size()) - 1; }
  /// Above the id of every function so far.
  u32 id_limit() const { return static_cast<u32>(nodes_.size()) * 2; }

  static Bdd negate(Bdd f) { return static_cast<Bdd>(static_cast<u32>(f) ^ 1); }
  Bdd both(Bdd f, Bdd g) {
    if (f == g || g == Bdd::True) return f;
    if (f == Bdd::True) return g;
    return f == Bdd::False || g == Bdd::False || f == negate(g) ? Bdd::False : bounded_and(f, g);
  }
  Bdd either(Bdd f, Bdd g) { return negate(both(negate(f), negate(g))); }
  Bdd choose(Bdd condition, Bdd f, Bdd g) {
    return f == g ? f : either(both(condition, f), both(negate(condition), g));
  }
  Bdd same(Bdd f, Bdd g) { return choose(f, g, negate(g)); }
  bool implies(Bdd f, Bdd g) { return both(f, negate(g)) == Bdd::False; }

  /// The newest variable that `f` depends on, or 0 for a constant.
  Variable top(Bdd f) const { return nodes_[static_cast<u32>(f) / 2].variable; }
  /// `f` with its top variable fixed.
  Bdd branch(Bdd f, bool value) const {
    const Node& top_node = nodes_[static_cast<u32>(f) / 2];
    const Bdd child = value ? top_node.high : top_node.low;
    return static_cast<Bdd>(static_cast<u32>(child) ^ (static_cast<u32>(f) & 1));
  }
  Bdd of_variable(Variable variable) const { return variables_[variable]; }

  /// Where `f` holds whatever the variables newer than `last_kept` are. Errs towards false.
  Bdd for_all_after(Variable last_kept, Bdd f) {
    u32 fuel = fuel_for_search(kMostFuel);
    return for_all_after(last_kept, f, fuel);
  }

 private:
  struct Node {
    Variable variable;
    Bdd low;
    Bdd high;

    bool operator==(const Node&) const = default;
  };
  /// Of the unique table. The hash spares a look at the node, which is seldom in the cache.
  struct Bucket {
    u32 hash = 0;
    u32 index = 0;
  };
  struct Memo {
    Bdd f = Bdd::False;
    Bdd g = Bdd::False;
    Bdd result = Bdd::False;
  };
  static constexpr u32 kMostFuel = 512;
  static constexpr u32 kLeastFuel = 8;
  static constexpr u32 kFuelPerVariable = 48;

  Bdd unknown() {
    const auto variable = static_cast<Bdd>(id_limit());
    nodes_.push_back({static_cast<Variable>(variables_.size()), Bdd::False, Bdd::True});
    return variables_.push_back(variable);
  }
  Bdd node(Variable variable, Bdd low, Bdd high);
  Bdd bounded_and(Bdd f, Bdd g);
  Bdd work_out_and(Bdd f, Bdd g, Memo& recent);
  Bdd conjoin(Bdd f, Bdd g);
  Bdd for_all_after(Variable last_kept, Bdd f, u32& fuel);
  u32& find_or_reserve(const Node& wanted);
  void grow_tables();

  SmallVector<Node, 64> nodes_;
  SmallVector<Bdd, 32> variables_;
  /// The unique table, which finds every node but those of `variables_`.
  SmallVector<Bucket, 128> unique_;
  u32 unique_count_ = 0;
  SmallVector<Memo, 32> memos_;
  /// The same question tends to come for one register after another.
  std::array<Memo, 32> recent_{};
  u32 fuel_ = 0;
  i64 allowance_ = i64{1} << 17;
};

}  // namespace relane
