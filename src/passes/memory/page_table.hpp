#pragma once

#include "ir/builder.hpp"
#include "relane/resources.hpp"

namespace relane::passes {

/// The one or two pages that a guest access lies in. Making it looks them up, and records a fault
/// if one is not mapped.
class PagesOfAccess {
 public:
  /// `bytes` is at most a page, and may be 1 for an access that is sure to stay in one.
  PagesOfAccess(ir::Builder& builder, const PageTableShape& shape, ir::Value predicate,
                ir::Value address, u32 bytes);

  struct Place {
    ir::Value device_address;
    ir::Value is_mapped;
  };
  /// For any part of the access that stays in one page.
  Place translate(ir::Value address) const;

 private:
  /// A page's device address, which is zero if it is not mapped.
  struct Entry {
    ir::Value low;
    ir::Value high;
  };

  Entry look_up(ir::Value address) const;
  ir::Value is_mapped(Entry entry) const;
  ir::Value is_in_second_page(ir::Value address) const;
  ir::Value read_table(ir::Value index, ir::Type type) const;
  ir::Value address_field(ir::Value address, u32 first, u32 count) const;

  ir::Builder& b_;
  PageTableShape shape_;
  ir::Value start_;
  Entry first_;
  /// Without values if there can be no second.
  Entry second_;
};

}  // namespace relane::passes
