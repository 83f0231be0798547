#pragma once

#include <array>
#include <map>
#include <utility>
#include <vector>

#include "ir/liveness.hpp"
#include "relane/error.hpp"
#include "resources/trace/recipe_writer.hpp"
#include "resources/trace/table_slice.hpp"

namespace relane::resources {

/// The part of `trace` that finds where each image access gets its T# and its S#.
class ImageTracer {
 public:
  ImageTracer(const ir::Function& function, const ir::ValueMap<u8>& known)
      : function_(function), known_(known) {}

  /// Gives the known values that `write` needs temps for, besides the descriptors that are known
  /// whole.
  std::vector<ir::Value> find_accesses(const ir::Liveness& live);
  /// Appends the tables' operations to the recipe, and fills in `recipe.images`.
  Result<void> write(RecipeWriter& writer, Recipe& recipe);

 private:
  struct Table {
    ir::Value descriptor;
    TableSlice slice;
    /// One more than its source's index, once it has one.
    u32 source = 0;
  };

  u32 source_of(ir::Value descriptor, RecipeWriter& writer, Recipe& recipe);

  const ir::Function& function_;
  const ir::ValueMap<u8>& known_;
  std::vector<ir::Value> accesses_;
  std::vector<Table> tables_;
  /// By id, the descriptors that follow from nothing that `resolve` can list; as `Table::source`.
  std::map<u32, u32> untraced_;
  /// The sources that are no tables, by their temps and whether they are S#s.
  std::map<std::pair<std::array<Temp, 8>, bool>, u32> plain_sources_;
};

}  // namespace relane::resources
