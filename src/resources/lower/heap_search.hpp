#pragma once

#include "ir/builder.hpp"

namespace relane::resources {

struct HeapSearch {
  /// A T# or an S#.
  ir::Value descriptor;
  ir::Value predicate;
  /// In the heap's words.
  ir::Value set_offset;
  ir::Value places_offset;
};

/// What the descriptor map would say for the descriptor. One that the heap lacks is recorded, and
/// is kNoDescriptor.
ir::Value search_heap(ir::Builder& b, const HeapSearch& search);

}  // namespace relane::resources
