// Conversion between the components of a buffer's elements and register values, as IR. Every field
// of a format is a value: constants when the key gives them, and then only one case is built.
#pragma once

#include <array>

#include "ir/builder.hpp"
#include "isa/descriptors/formats.hpp"

namespace relane::resources {

using Four = std::array<ir::Value, 4>;

struct FormatValues {
  Arch arch = Arch::Gfx700;
  bool typed = false;
  /// The unified format, if the architecture has those.
  ir::Value field;
  /// An isa::DataFormat and an isa::NumberFormat.
  ir::Value data;
  ir::Value number;
  /// Of an element; zero for a format that buffers do not have.
  ir::Value bytes;
  /// Four DST_SEL fields.
  ir::Value selects;
};

/// The format in a V#'s fourth dword.
FormatValues descriptor_format(ir::Builder& b, ir::Value word, Arch arch);
/// The format of an MTBUF instruction.
FormatValues typed_format(ir::Builder& b, u32 field, Arch arch);

/// Whether the format, or one of the first `count` selects, has no known meaning.
ir::Value is_reserved(ir::Builder& b, const FormatValues& format, u32 count);

/// The first `count` registers that a load of `element` gives, each of 16 bits if `d16`. Its
/// components are zero unless it is `present`.
ir::Value decode_element(ir::Builder& b, const FormatValues& format, const Four& element,
                         ir::Value present, u32 count, bool d16);
/// The dwords of the element that a store of the vector `data` writes.
Four encode_element(ir::Builder& b, const FormatValues& format, ir::Value data, bool d16);

/// One component: `bits` is zero-extended, and a register value is an integer or an f32.
ir::Value decode_component(ir::Builder& b, ir::Value bits, ir::Value width, ir::Value number);
ir::Value encode_component(ir::Builder& b, ir::Value value, ir::Value width, ir::Value number);
/// As a buffer store does it: floats are truncated, and a norm's ties go away from zero.
ir::Value encode_buffer_component(ir::Builder& b, ir::Value value, ir::Value width,
                                  ir::Value number);

}  // namespace relane::resources
