#include "lift/jumps/terms.hpp"

#include <algorithm>
#include <numeric>

#include "support/bytes.hpp"
#include "support/work.hpp"

namespace relane::lift {
namespace {

/// Keeps every term quick to list, and lets a register change only so often in a loop.
constexpr u32 kLargestTerm = 96;
constexpr u32 kMostMembers = 16;

u32 saturated(u64 bound) { return static_cast<u32>(std::min<u64>(bound, Terms::kUnbounded)); }

}  // namespace

Term Terms::make(Kind kind, u32 a, u32 b) {
  WorkBudget::spend(8);
  const auto [found, is_new] =
      ids_.try_emplace({kind, join_halves(a, b)}, static_cast<u32>(nodes_.size()));
  if (!is_new) return {found->second};
  Node node{.kind = kind,
            .holds_address = kind == Kind::Low || (kind == Kind::Entry && b != 0),
            .a = a,
            .b = b};
  const auto add_part = [&](u32 part) {
    node.holds_address |= nodes_[part].holds_address && kind != Kind::Entry;
    node.size += nodes_[part].size;
  };
  if (kind >= Kind::Sum) add_part(a);
  if (kind == Kind::Sum || kind == Kind::Either) add_part(b);
  nodes_.push_back(node);
  return {found->second};
}

Term Terms::escape(Term term) {
  Node& node = nodes_[term.id];
  if (!node.holds_address) return {};
  if (!std::exchange(node.has_escaped, true)) escaped_.push_back(term);
  return kEscaped;
}

Term Terms::combine(Kind kind, Term x, Term y) {
  if (nodes_[x.id].size + nodes_[y.id].size < kLargestTerm) return make(kind, x.id, y.id);
  const Term from_x = escape(x);
  return escape(y) ? kEscaped : from_x;
}

Term Terms::sum(Term x, Term y) {
  const bool unproved = x.unproved != 0 || y.unproved != 0;
  if ((*this)[x].kind == Kind::Number || (*this)[y].holds_address) std::swap(x, y);
  const Node first = (*this)[x];
  const Node second = (*this)[y];
  const auto is_opaque = [](const Node& node) {
    return node.kind < Kind::Index && node.kind != Kind::Number && node.kind != Kind::Low;
  };
  Term result;
  if (first.kind == Kind::Escaped || second.kind == Kind::Escaped) {
    escape(y);
    result = escape(x);
  } else if (second.kind != Kind::Number) {
    if (first.kind == Kind::Index && second.kind == Kind::Index) {
      result = make(Kind::Index, std::gcd(first.a, second.a), saturated(u64{first.b} + second.b));
    } else if (first.holds_address || (!is_opaque(first) && !is_opaque(second))) {
      result = combine(Kind::Sum, x, y);
    }
  } else if (second.a == 0) {
    result = x;
  } else if (first.kind == Kind::Number || first.kind == Kind::Low) {
    result = make(first.kind, first.a + second.a);
  } else if (first.kind == Kind::Sum && nodes_[first.b].kind == Kind::Number) {
    result = sum(Term{first.a}, number(nodes_[first.b].a + second.a));
  } else if (first.kind == Kind::UserData || !is_opaque(first)) {
    result = combine(Kind::Sum, x, y);
  }
  return result.unproved_if(unproved);
}

Term Terms::product(Term x, u32 factor) {
  const Node node = (*this)[x];
  if (node.holds_address && node.kind != Kind::Entry) return escape(x);
  if (node.kind == Kind::Number) return number(node.a * factor).unproved_if(x.unproved != 0);
  if (node.kind > Kind::Index && node.size < kLargestTerm) return make(Kind::Product, x.id, factor);
  if (node.kind != Kind::Index) return make(Kind::Index, factor, kUnbounded);
  return make(Kind::Index, node.a * factor, saturated(u64{node.b} * factor));
}

Term Terms::entry_at(Term address, bool may_be_pointer) {
  const Node node = (*this)[address];
  if (!node.holds_address || node.kind == Kind::Escaped || node.size >= kLargestTerm) return {};
  return make(Kind::Entry, address.id, may_be_pointer ? 1 : 0);
}

SmallVector<Term> Terms::members(Term term) const {
  SmallVector<Term> list;
  u32 id = term.id;
  for (; nodes_[id].kind == Kind::Either; id = nodes_[id].b) list.push_back({nodes_[id].a});
  list.push_back({id});
  return list;
}

Term Terms::join(Term x, Term y, bool coarsely) {
  const bool unproved = x.unproved != 0 || y.unproved != 0;
  if (x.id == y.id) return x.unproved_if(unproved);
  if (x.id == kEscaped.id || y.id == kEscaped.id) {
    escape(x);
    escape(y);
    return kEscaped.unproved_if(unproved);
  }
  SmallVector<Term> all = members(x);
  all.append(members(y));
  WorkBudget::spend(4 * all.size());
  const auto is_vague = [&](Term each) {
    const Node node = (*this)[each];
    return !node.holds_address &&
           (coarsely || (node.kind != Kind::Number && node.kind < Kind::Index));
  };
  // Beside an unknown value, only code addresses are worth keeping.
  if (std::ranges::any_of(all, is_vague)) {
    std::ranges::replace_if(all, [&](Term each) { return !(*this)[each].holds_address; }, Term{});
  }
  std::ranges::sort(all, {}, [](Term each) { return u32{each.id}; });
  all.erase_from(std::unique(all.begin(), all.end()));
  u32 size = 0;
  for (const Term each : all) size += (*this)[each].size + 1U;
  if (size > kLargestTerm || all.size() > kMostMembers) {
    const Term from_x = escape(x);
    return (escape(y) ? kEscaped : from_x).unproved_if(unproved);
  }
  Term result = all[0];
  for (const Term each : std::span(all).subspan(1)) result = make(Kind::Either, each.id, result.id);
  return result.unproved_if(unproved);
}

std::optional<u32> Terms::pointer_at(u32 offset) const {
  const auto pointer = load_le<u64>(code_, offset);
  if (pointer == 0 || pointer % 4 != 0 || pointer >= code_.size()) return std::nullopt;
  return low_half(pointer);
}

SmallVector<Candidate, 4> Terms::candidates(Term term, u32 nth) const {
  const Node node = (*this)[term];
  SmallVector<Candidate, 4> list;
  if (node.kind >= Kind::Sum) list = candidates(Term{node.a}, nth);
  WorkBudget::spend(4 + list.size());
  switch (node.kind) {
    case Kind::Number: return {{.bits = node.a}};
    case Kind::Low: return {{.bits = node.a, .in_code = true, .is_link = node.b != 0}};
    case Kind::Index: {
      const u32 stride = std::max(node.a, 1U);
      if (u64{stride} * nth > node.b) return list;
      const bool unbounded = node.b == kUnbounded || node.b / stride >= kMaxTableEntries;
      return {{.bits = stride * nth, .indexed = true, .unbounded = unbounded}};
    }
    case Kind::Either: list.append(candidates(Term{node.b}, nth)); return list;
    case Kind::Product:
      for (Candidate& each : list) each.bits *= node.b;
      return list;
    case Kind::Entry: {
      SmallVector<Candidate, 4> entries;
      for (const Candidate& at : list) {
        const u32 entry = at.bits & ~3U;
        if (!at.in_code || !holds(code_, entry, 4)) continue;
        const bool is_pointer = node.b != 0 && pointer_at(entry);
        entries.push_back({.bits = load_le<u32>(code_, entry),
                           .in_code = is_pointer,
                           .indexed = at.indexed,
                           .unbounded = at.unbounded,
                           .entry = entry,
                           .is_pointer = is_pointer});
      }
      return entries;
    }
    case Kind::Sum: {
      SmallVector<Candidate, 4> sums;
      for (const Candidate& y : candidates(Term{node.b}, nth)) {
        for (const Candidate& x : list) {
          sums.push_back({x.bits + y.bits, x.in_code || y.in_code, false, x.indexed || y.indexed,
                          x.unbounded || y.unbounded,
                          y.entry != Candidate::kNoTable ? y.entry : x.entry});
        }
      }
      return sums;
    }
    default: return {{.bits = nth, .indexed = true, .unbounded = true}};
  }
}

}  // namespace relane::lift
