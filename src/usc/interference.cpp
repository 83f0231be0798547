#include "usc/interference.hpp"

#include <algorithm>

#include "support/work.hpp"
#include "usc/accesses.hpp"
#include "usc/shapes.hpp"

namespace relane::usc {
namespace {

using Members = std::vector<u32>;

/// A sparse set.
class LiveSet {
 public:
  explicit LiveSet(size_t universe) : places_(universe) {}

  const Members& members() const { return members_; }

  void add(u32 item) {
    if (contains(item)) return;
    places_[item] = static_cast<u32>(members_.size());
    members_.push_back(item);
  }
  void add(const Members& items) {
    for (const u32 item : items) add(item);
  }
  void remove(u32 item) {
    if (!contains(item)) return;
    places_[members_.back()] = places_[item];
    members_[places_[item]] = members_.back();
    members_.pop_back();
  }
  /// Gives the old members.
  Members exchange(const Members& items) {
    Members old = std::move(members_);
    members_.clear();
    add(items);
    return old;
  }

 private:
  bool contains(u32 item) const {
    return places_[item] < members_.size() && members_[places_[item]] == item;
  }

  std::vector<u32> places_;
  Members members_;
};

class InterferenceFinder {
 public:
  InterferenceFinder(const Code& code, u32 limit)
      : code_(code), limit_(limit), live_(code.range_of.size()) {}

  std::optional<Interference> find() {
    // The first walk learns what each loop needs on entry, which the second carries round.
    const bool loops =
        std::any_of(code_.statements.begin(), code_.statements.end(),
                    [](const Statement& statement) { return statement.marker == Marker::Loop; });
    if (loops && !walk_backwards()) return std::nullopt;
    graph_.resize(code_.range_of.size());
    if (!walk_backwards()) return std::nullopt;
    return std::move(graph_);
  }

 private:
  struct Region {
    /// Live after it; once an If's else arm is done, live at the start of that.
    Members other_path;
    u32 loop = 0;
  };

  bool walk_backwards() {
    live_.exchange({});
    u32 loops = 0;
    for (auto statement = code_.statements.rbegin(); statement != code_.statements.rend();
         ++statement) {
      switch (statement->marker) {
        case Marker::None: break;
        case Marker::EndIf: regions_.push_back({live_.members()}); break;
        case Marker::Else:
          regions_.back().other_path = live_.exchange(regions_.back().other_path);
          break;
        case Marker::If:
          live_.add(regions_.back().other_path);
          regions_.pop_back();
          break;
        case Marker::EndLoop:
          if (loops == loop_entries_.size()) loop_entries_.emplace_back();
          regions_.push_back({live_.exchange(loop_entries_[loops]), loops});
          ++loops;
          break;
        case Marker::Break: live_.add(regions_.back().other_path); break;
        case Marker::Loop:
          loop_entries_[regions_.back().loop] = live_.members();
          regions_.pop_back();
          break;
      }
      pass(statement->group);
      if (live_.members().size() > limit_) return false;
    }
    return true;
  }

  void pass(const Group& group) {
    reads_.clear();
    writes_.clear();
    for_each_access(group, [&](Register reg, u32 count, bool written) {
      if (reg.bank != Bank::Virtual) return;
      for (u32 i = 0; i < count; ++i) (written ? writes_ : reads_).push_back(reg.index + i);
    });
    if (!graph_.empty()) connect_writes(group);
    for (const u32 written : writes_) live_.remove(written);
    live_.add(reads_);
  }

  void connect_writes(const Group& group) {
    live_.add(writes_);
    // These read some sources after they write some results. A sample has to have them all first.
    if (group.repeat > 1 || (asynchronous_operation(group) && !group.is(Opcode::Sample))) {
      live_.add(reads_);
    }
    WorkBudget::spend(2 * writes_.size() * live_.members().size());
    const bool copies = group.repeat == 1 && !reads_.empty() && is_copy(group);
    for (const u32 written : writes_) {
      for (const u32 other : live_.members()) {
        if (other == written || (copies && other == reads_[0])) continue;
        graph_[written].push_back(other);
        graph_[other].push_back(written);
      }
    }
  }

  const Code& code_;
  u32 limit_;
  LiveSet live_;
  std::vector<Region> regions_;
  std::vector<Members> loop_entries_;
  Members reads_;
  Members writes_;
  Interference graph_;
};

}  // namespace

std::optional<Interference> find_interference(const Code& code, u32 limit) {
  return InterferenceFinder(code, limit).find();
}

}  // namespace relane::usc
