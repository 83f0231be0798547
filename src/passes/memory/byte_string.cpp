#include "passes/memory/byte_string.hpp"

#include <algorithm>

namespace relane::passes {

void ByteString::place(ir::Value vector, u32 component_bytes, i32 position) {
  const auto bytes = static_cast<i32>(component_bytes);
  const u32 count = b_.type_of(vector).count;
  for (u32 i = 0; i < count; ++i, position += bytes) {
    const ir::Value component = b_.component(vector, i);
    if (bytes == 8) {
      pieces_.push_back({b_.low(component), position, 4});
      pieces_.push_back({b_.high(component), position + 4, 4});
    } else {
      pieces_.push_back({component, position, bytes});
    }
  }
}

ir::Value ByteString::take(u32 position, u32 bytes, bool to_store) {
  const auto first = static_cast<i32>(position);
  const auto end = static_cast<i32>(position + bytes);
  ir::Value result;
  i32 from = first;
  for (const Piece& piece : pieces_) {
    const i32 to = std::min(end, piece.position + piece.bytes);
    if (from >= to || from < piece.position) continue;
    const u32 skipped = 8 * (from - piece.position);
    const u32 width = 8 * (to - from);
    const bool nothing_above = skipped + width == 32 || (to == end && (to_store || bytes == 4));
    ir::Value part =
        nothing_above ? b_.shr(piece.word, skipped) : b_.field(piece.word, skipped, width);
    part = b_.shl(part, 8 * (from - first));
    result = result ? b_.bit_or(result, part) : part;
    from = to;
  }
  return result;
}

ir::Value ByteString::take_vector(u32 position, u32 component_bytes, u32 components,
                                  bool to_store) {
  std::array<ir::Value, ir::kMaxComponents> parts;
  for (u32 i = 0; i < components; ++i, position += component_bytes) {
    if (component_bytes == 8) {
      const ir::Value low = take(position, 4);
      parts[i] = b_.pack(low, take(position + 4, 4));
    } else {
      parts[i] = take(position, component_bytes, to_store);
    }
  }
  return b_.compose(std::span(parts).first(components));
}

}  // namespace relane::passes
