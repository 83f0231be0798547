#pragma once

#include "ir/builder.hpp"
#include "isa/fields/descriptors.hpp"

namespace relane::resources {

/// A field of a descriptor, given the dword that holds it.
inline ir::Value field_of(ir::Builder& b, ir::Value dword, isa::Bits field) {
  return b.field(dword, field.first, field.width);
}

}  // namespace relane::resources
