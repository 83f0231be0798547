// Selection builds every vector and every phi from copies. Here a copy's two ranges are laid over
// each other where nothing clashes, so that a value is computed straight into its place. What
// remains is coloured first-fit: in program order or, failing that, the widest first.
#include <algorithm>
#include <bitset>
#include <functional>
#include <map>
#include <span>
#include <tuple>

#include "usc/accesses.hpp"
#include "usc/interference.hpp"
#include "usc/shapes.hpp"

namespace relane::usc {
namespace {

class Allocator {
 public:
  Allocator(const Code& code, Interference graph, u32 limit)
      : code_(code), graph_(std::move(graph)), limit_(limit), homes_(code.range_of.size()) {
    for (const Range& range : code.ranges) {
      Block& block = blocks_.emplace_back(Block{.width = range.width});
      for (u32 i = 0; i < range.width; ++i) {
        homes_[range.first + i] = {code.range_of[range.first], i};
        block.members.push_back(range.first + i);
      }
    }
  }

  std::optional<Allocation> allocate() {
    for (const Copy& copy : copies()) {
      if (rivals_checked_ < kMostRivalsChecked) overlay(homes_[copy.target], homes_[copy.source]);
    }
    std::vector<u32> order;
    for (const Statement& statement : code_.statements) {
      for_each_access(statement.group, [&](Register reg, u32, bool) {
        if (reg.bank == Bank::Virtual) order.push_back(homes_[reg.index].block);
      });
    }
    if (!colour(order)) {
      std::multimap<u32, u32, std::greater<>> widest_first;
      for (const u32 at : order) widest_first.emplace(blocks_[at].width, at);
      order.clear();
      for (const auto& [width, at] : widest_first) order.push_back(at);
      if (!colour(order)) return std::nullopt;
    }

    Allocation allocation{{.statements = code_.statements}, used_};
    for (Statement& statement : allocation.code.statements) {
      for_each_access(statement.group, [&](Register& reg, u32, bool) {
        if (reg.bank != Bank::Virtual) return;
        const Home home = homes_[reg.index];
        reg = {Bank::Temporary, *blocks_[home.block].base + home.offset};
      });
    }
    return allocation;
  }

 private:
  /// Past this, which no real shader nears, the remaining copies stay.
  static constexpr size_t kMostRivalsChecked = size_t{1} << 26;

  /// Consecutive temporaries, and the virtual registers that will live in them.
  struct Block {
    u32 width = 0;
    std::vector<u32> members;
    std::optional<u32> base;
  };
  struct Home {
    u32 block = 0;
    u32 offset = 0;
  };
  struct Copy {
    u32 target;
    u32 source;
    u32 loop_depth;
  };

  /// Those that run most often come first.
  std::vector<Copy> copies() const {
    std::vector<Copy> found;
    u32 depth = 0;
    for (const Statement& statement : code_.statements) {
      if (statement.marker == Marker::Loop) ++depth;
      if (statement.marker == Marker::EndLoop) --depth;
      if (!is_copy(statement.group)) continue;
      const Register target = *statement.group.results[0];
      const Register source = *statement.group.sources[0];
      if (target.bank == Bank::Virtual && source.bank == Bank::Virtual) {
        found.push_back({target.index, source.index, depth});
      }
    }
    std::sort(found.begin(), found.end(), [](const Copy& a, const Copy& b) {
      return std::tie(b.loop_depth, a.target, a.source) <
             std::tie(a.loop_depth, b.target, b.source);
    });
    return found;
  }

  /// Moves the smaller block into the larger so that the two homes become one, if it fits there.
  void overlay(Home host, Home guest) {
    const auto size = [&](Home home) {
      return std::pair(blocks_[home.block].width, blocks_[home.block].members.size());
    };
    if (size(host) < size(guest)) std::swap(host, guest);
    Block& larger = blocks_[host.block];
    Block& smaller = blocks_[guest.block];
    if (host.block == guest.block || host.offset < guest.offset) return;
    const u32 shift = host.offset - guest.offset;
    if (shift + smaller.width > larger.width) return;
    for (const u32 member : smaller.members) {
      rivals_checked_ += 1 + graph_[member].size();
      for (const u32 rival : graph_[member]) {
        const Home home = homes_[rival];
        if (home.block == host.block && home.offset == homes_[member].offset + shift) return;
      }
    }
    for (const u32 member : smaller.members) {
      homes_[member] = {host.block, homes_[member].offset + shift};
      larger.members.push_back(member);
    }
    smaller.members = {};
  }

  bool colour(std::span<const u32> order) {
    used_ = 0;
    for (Block& block : blocks_) block.base.reset();
    for (const u32 at : order) {
      if (!blocks_[at].base) give_base(blocks_[at]);
      if (used_ > limit_) return false;
    }
    return true;
  }

  void give_base(Block& block) {
    std::bitset<kTemporaryCount> taken;
    for (const u32 member : block.members) {
      for (const u32 rival : graph_[member]) {
        const std::optional<u32> base = blocks_[homes_[rival].block].base;
        if (!base) continue;
        const u32 clash = *base + homes_[rival].offset - homes_[member].offset;
        if (clash < taken.size()) taken.set(clash);
      }
    }
    u32 base = 0;
    while (base < taken.size() && taken[base]) ++base;
    block.base = base;
    used_ = std::max(used_, base + block.width);
  }

  const Code& code_;
  Interference graph_;
  u32 limit_;
  std::vector<Block> blocks_;
  std::vector<Home> homes_;
  u32 used_ = 0;
  size_t rivals_checked_ = 0;
};

}  // namespace

std::optional<Allocation> allocate_registers(const Code& code, u32 limit) {
  // A copy and its source are both live, yet may share a temporary.
  std::optional<Interference> graph = find_interference(code, 2 * limit);
  return graph ? Allocator(code, std::move(*graph), limit).allocate() : std::nullopt;
}

}  // namespace relane::usc
