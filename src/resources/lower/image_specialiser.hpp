#pragma once

#include <optional>
#include <set>
#include <span>
#include <vector>

#include "ir/rewriter.hpp"
#include "resources/heap_layout.hpp"
#include "resources/lower/bound_access.hpp"
#include "resources/recipe.hpp"

namespace relane::resources {

/// The part of `specialise` that turns the guest's image accesses into the host's.
class ImageSpecialiser {
 public:
  /// `key` is the key's words for images.
  ImageSpecialiser(ir::Rewriter& rewriter, const Recipe& recipe, std::span<const u32> key,
                   HeapGroups in_heap, const Host& host, Approximations& approximations,
                   ImageBinder binder);

  /// Refuses any access to the source, unless it is left to a heap.
  void cannot_resolve(u32 source) { unresolved_.insert(source); }

  /// Accesses must come in the function's order.
  const ImageAccessSources& sources_of(ir::Value old);
  /// Unless `is_present`, it gives zero and writes nothing.
  ir::Value lower(ir::Value old, ir::Value is_present);
  /// The first access that could not be lowered. The function that is built after it is of no use.
  const std::optional<Error>& refusal() const { return refusal_; }

 private:
  struct TableEntry {
    ir::Value index;
    /// What the descriptor map says for it.
    ir::Value word;
    /// The lanes whose faults have been reported.
    ir::Value checked;
  };

  template <typename Lower>
  FourValues with_descriptor(u32 source, ir::Value descriptor, ir::Value predicate, Lower lower);
  void refuse(ErrorKind kind, std::string message);
  const std::vector<u32>& map_parts();
  ir::Value read_map(u32 source, ir::Value word);
  TableEntry find_in_heap(u32 source, ir::Value words, ir::Value predicate);
  TableEntry pick_entry(u32 source, const TableKey& key, ir::Value predicate);
  Result<FourValues> lower_bound_access(BoundAccess bound);
  FourValues zeroes();

  ir::Rewriter& rewriter_;
  ir::Builder& b_;
  const Recipe& recipe_;
  std::span<const u32> key_;
  HeapGroups in_heap_;
  std::set<u32> unresolved_;
  const Host& host_;
  Approximations& approximations_;
  ImageBinder binder_;
  std::vector<u32> map_parts_;
  /// By source: the last look-up, which later accesses may share.
  std::vector<TableEntry> last_entries_;
  size_t next_access_ = 0;
  /// A table repeats an access for each group, or without descriptor indexing for each element.
  u32 accesses_left_;
  std::optional<Error> refusal_;
};

}  // namespace relane::resources
