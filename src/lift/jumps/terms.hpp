// What the search for jump targets knows of a dword.
#pragma once

#include <memory_resource>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "support/bits.hpp"
#include "support/small_vector.hpp"

namespace relane::lift {

inline constexpr u32 kMaxTableEntries = 1U << 16;

/// Equal terms have equal ids.
struct Term {
  u32 id : 31 = 0;
  /// The dword may differ from the term, as may any that has been through memory.
  u32 unproved : 1 = 0;

  explicit operator bool() const { return id != 0; }
  bool operator==(const Term&) const = default;
  Term unproved_if(bool is_guess) const { return {id, id != 0 && (is_guess || unproved != 0)}; }
  Term as_unproved() const { return unproved_if(true); }
};

/// One value that a term may have.
struct Candidate {
  static constexpr u32 kNoTable = ~0U;

  /// From the start of the code, if `in_code`.
  u32 bits = 0;
  bool in_code = false;
  /// Some call returns there.
  bool is_link = false;
  /// It depends on an index, and on one that nothing bounds.
  bool indexed = false;
  bool unbounded = false;
  /// Where the table's entry that it came from lies.
  u32 entry = kNoTable;
  /// That entry is a pointer, which the shader may have replaced.
  bool is_pointer = false;
};

class Terms {
 public:
  enum class Kind : u8 {
    Unknown,
    Escaped,  ///< Unknown, and made from a code address that has escaped.
    // These are exact unless unproved, so a proof may rest on them.
    Number,    ///< a
    UserData,  ///< Word a.
    Low,       ///< That half of the address of offset a; b says whether a call returns there.
    High,
    Carry,   ///< SCC after b was added to the Low of a,
    Borrow,  ///< or taken from it.
    // These only suggest candidates.
    AtMost,   ///< SCC: whether register a is at most b,
    Above,    ///< or is not.
    Index,    ///< A multiple of a, up to b.
    Sum,      ///< Of the terms a and b.
    Product,  ///< Of the term a and the number b.
    Entry,    ///< The dword at the term a; b says whether it may be half of a pointer.
    Either,   ///< The term a, or the term b, which may be a further Either.
  };
  struct Node {
    Kind kind = Kind::Unknown;
    bool holds_address = false;
    bool has_escaped = false;
    /// How many nodes it is made of.
    u8 size = 1;
    u32 a = 0;
    u32 b = 0;
  };
  static constexpr u32 kUnbounded = ~0U;
  static constexpr Term kEscaped{1};

  explicit Terms(std::span<const std::byte> code) : code_(code) {}

  Node operator[](Term term) const { return nodes_[term.id]; }
  Term make(Kind kind, u32 a, u32 b = 0);
  Term number(u32 bits) { return make(Kind::Number, bits); }
  Term sum(Term x, Term y);
  Term product(Term x, u32 factor);
  Term entry_at(Term address, bool may_be_pointer);
  /// What may be either. With `coarsely`, all but code addresses is forgotten where they differ.
  Term join(Term x, Term y, bool coarsely = false);

  /// Notes that any code address in `term` goes where it can't be followed.
  Term escape(Term term);
  const std::vector<Term>& escaped() const { return escaped_; }

  /// Where a pointer at `offset` points. Before it is relocated, it counts from the code's start.
  std::optional<u32> pointer_at(u32 offset) const;
  /// The values of `term` when each index in it takes its `nth` value.
  SmallVector<Candidate, 4> candidates(Term term, u32 nth) const;

 private:
  using Key = std::pair<Kind, u64>;
  struct KeyHash {
    size_t operator()(const Key& key) const noexcept {
      return static_cast<size_t>(
          (key.second * 16 + static_cast<u64>(key.first)) * 0x9e3779b97f4a7c15 >> 24);
    }
  };

  SmallVector<Term> members(Term term) const;
  Term combine(Kind kind, Term x, Term y);

  std::span<const std::byte> code_;
  SmallVector<Node, 32> nodes_{{}, {.kind = Kind::Escaped, .holds_address = true}};
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_map<Key, u32, KeyHash> ids_{&memory_};
  std::vector<Term> escaped_;
};

}  // namespace relane::lift
