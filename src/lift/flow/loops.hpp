// SSA construction for loops, by guessing and checking.
//
// Requires: the registers that the loop may write, and those that are live (flow_facts.hpp).
// Guarantees: unless guessed_wrong(), each register starts every trip with its true value.
//
// A phi for every written register would be right, but would hide what later passes need: that
// EXEC only loses lanes, that a saved mask is the lanes which have left, or that MODE is constant.
// The body is lifted before its back edge has been seen, so begin_loop guesses a Role for each
// register, which is true on entry by construction. end_loop checks that a trip which repeats
// keeps it true, and so by induction it holds for all trips. A failed check is recorded in
// LoopFindings, and the shader is lifted again with a weaker guess. The guesses follow what
// compilers emit; the result rests only on the check.
#pragma once

#include <bitset>
#include <map>

#include "lift/context.hpp"
#include "lift/flow/flow_facts.hpp"

namespace relane::lift {

/// What failed checks have shown a loop to do. Each rules out a guess in later rounds.
struct LoopFindings {
  bool exec_changes = false;
  /// A trip may start with lanes that were not active on entry.
  bool exec_grows = false;
  /// It writes VGPR lanes that were not active on entry.
  bool writes_other_lanes = false;
  /// Registers about which nothing is to be guessed.
  std::bitset<kFirstFlag> irregular;
  /// It tests EXEC, but every trip restores it.
  bool exec_stays = false;
  /// Registers that may hold a mask at the header, and yet are read there as numbers.
  std::bitset<kFirstFlag> numbers;

  bool operator==(const LoopFindings&) const = default;
};

using FindingsByLoop = std::map<BlockId, LoopFindings>;

enum class Guesses : u8 {
  All,
  /// Only that MODE and code addresses stay as they are. Without that, their users are refused.
  Numbers,
  /// Nothing is guessed, so no check can fail.
  None,
};

class Loops {
 public:
  Loops(Context& context, SmallVector<ir::Value>& outer_lanes, FindingsByLoop& findings,
        Guesses guesses)
      : context_(context),
        b_(context.b),
        registers_(context.registers),
        outer_lanes_(outer_lanes),
        findings_(findings),
        guesses_(guesses) {}

  void begin_loop(BlockId header, const LoopFacts& facts, const ScalarSet& live_in);
  void end_loop(ir::Value repeat, const ScalarSet& live_out);
  bool guessed_wrong() const { return guessed_wrong_; }

 private:
  /// What a register is taken to hold at the header. Value and Mask assume nothing.
  enum class Role : u8 {
    Value,      ///< A number, a VGPR or SCC, in a phi.
    Mask,       ///< In a phi.
    Fixed,      ///< A number that every trip restores.
    FixedMask,  ///< EXEC, when every trip restores it.
    Shrinking,  ///< EXEC, or the mask that each trip copies to it, when lanes leave one by one.
    Active,     ///< A mask that equals EXEC at the header.
    Departed,   ///< A mask of the lanes that have left.
  };
  struct Carried {
    u32 reg;
    Role role;
    ir::Value initial;
    /// What a trip starts with.
    ir::Value start;
    ir::Value phi;
  };
  struct Open {
    BlockId header;
    size_t first_carried;
    /// EXEC on entry, and the lanes of VGPRs that the loop may write.
    ir::Value entry_exec;
    ir::Value lanes;
    /// The register that Role::Shrinking may go to.
    u32 active_lanes = isa::kExecLo;
  };

  u32 choose_active_lanes(const LoopFacts& facts, const LoopFindings& findings);
  void plan_exec(const LoopFacts& facts, const LoopFindings& findings, ir::Value entry_exec);
  void plan_scalars(u32 reg, const LoopFacts& facts, const ScalarSet& live,
                    const LoopFindings& findings);
  void plan_number(u32 reg, const LoopFindings& findings);
  void start_trip(std::span<Carried> carried, const Open& open);
  ir::Value current(const Carried& carried, const Open& open);
  bool holds(const Carried& carried, ir::Value next, const Open& open, Bdd repeats);
  ir::Value known_on_repeating(ir::Value next, ir::Value phi, Bdd repeats);
  bool has_a_better_role(const Carried& carried, ir::Value next, const Open& open, Bdd repeats);
  ir::Value known_on_exit(ir::Value mask, const Open& open, Bdd repeats);
  void leave(const Open& open, ir::Value repeat, const ScalarSet& live_out);

  Context& context_;
  ir::Builder& b_;
  Registers& registers_;
  SmallVector<ir::Value>& outer_lanes_;
  FindingsByLoop& findings_;
  Guesses guesses_;
  bool guessed_wrong_ = false;
  SmallVector<Open> open_;
  SmallVector<Carried, 32> carried_;
  Assignments changes_;
};

}  // namespace relane::lift
