// Follows terms through scalar registers, the lanes of VGPRs and spills to private memory.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "isa/launch/launch.hpp"
#include "isa/register_use.hpp"
#include "lift/jumps/terms.hpp"

namespace relane::lift {

struct HeldTerm {
  u32 place;
  Term term;

  bool operator==(const HeldTerm&) const = default;
};

/// By place. Whatever is not listed is unknown.
using HeldTerms = std::vector<HeldTerm>;

/// All that is known at one point of the code.
struct TermState {
  HeldTerms scalars;
  /// Many states share these, since few instructions change them.
  std::shared_ptr<const HeldTerms> lanes;
};

/// Makes `state` hold for `other` too. True if that changed it.
bool join_states(Terms& terms, TermState& state, const TermState& other, bool coarsely);

class TermRegisters {
 public:
  /// As the wave starts.
  TermRegisters(Terms& terms, const isa::Launch& launch);

  TermState save();
  void restore(const TermState& state);

  Term read(const isa::Instruction& instruction, const isa::Operand& operand, u32 dword = 0);
  /// For a jump or a call, its operand must have been read before.
  void execute(const isa::Instruction& instruction);
  /// Bounds the index that SCC tests, for one side of a branch.
  void assume_scc(bool is_set);

 private:
  /// A VGPR, or from kVectorRegisters on a dword of private memory.
  using Row = u32;
  /// Stands for all lanes of a row that has been computed from a code address.
  static constexpr u32 kAnyLane = 64;
  static constexpr u32 kRowSize = kAnyLane + 1;

  void set(u32 reg, Term term);
  void write(const isa::Operand& operand, Term term, u32 dword = 0);
  void write_address(const isa::Operand& operand, u32 offset, bool is_link);
  std::optional<u32> number_in(Term term) const;

  bool execute_scalar(const isa::Instruction& instruction);
  bool execute_scalar_load(const isa::Instruction& instruction);
  bool execute_compare(const isa::Instruction& instruction);
  void execute_add(const isa::Instruction& instruction, Term x, Term y, bool subtracts);
  Term high_sum(Term x, Term y, bool subtracts);
  Term masked(Term x, u32 mask);
  /// The short way for an unknown instruction that can take no code address. False for any other.
  bool execute_without_addresses(const isa::Instruction& instruction);
  void execute_unknown(const isa::Instruction& instruction);

  // In term_lanes.cpp.
  bool execute_lane_move(const isa::Instruction& instruction);
  bool execute_spill(const isa::Instruction& instruction);
  std::optional<Row> spill_row(const isa::Instruction& instruction, u32 dword);
  std::span<const HeldTerm> rows(Row first, Row end) const;
  std::span<const HeldTerm> row(Row index) const { return rows(index, index + 1); }
  void set_row(Row index, std::span<const HeldTerm> lanes);
  void set_lane(Row index, u32 lane, Term term);
  void copy_row(Row to, Row from);
  void open_rows(Row first, Row end);
  bool escape_rows(Row first, Row end);
  HeldTerms& own_lanes();

  Terms& terms_;
  u32 wave_size_;
  std::array<Term, isa::kScalarRegisters> scalars_{};
  isa::ScalarSet known_;
  std::shared_ptr<const HeldTerms> lanes_ = std::make_shared<HeldTerms>();
  /// The same as `lanes_` while no saved state shares them.
  HeldTerms* unshared_lanes_ = nullptr;
  /// By the SGPR of its V#, the term of its base and its offset.
  std::map<std::tuple<u32, u32, u32>, Row> spill_rows_;
  /// The V#s through which addresses have been spilled; SCC stands for the scratch instructions.
  isa::ScalarSet stacks_;
};

}  // namespace relane::lift
