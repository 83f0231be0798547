#pragma once

#include <vector>

#include "ir/builder.hpp"

namespace relane::passes {

/// Bytes that lie in IR values, to be cut up again at other boundaries.
class ByteString {
 public:
  explicit ByteString(ir::Builder& builder) : b_(builder) {}

  void clear() { pieces_.clear(); }
  /// Places the components of `vector` end to end from `position`, which may be negative.
  void place(ir::Value vector, u32 component_bytes, i32 position);
  /// One to four bytes, zero-extended. If they are `to_store`, what lies above them is arbitrary.
  ir::Value take(u32 position, u32 bytes, bool to_store = false);
  ir::Value take_vector(u32 position, u32 component_bytes, u32 components, bool to_store = false);

 private:
  struct Piece {
    ir::Value word;
    i32 position;
    i32 bytes;
  };

  ir::Builder& b_;
  std::vector<Piece> pieces_;
};

}  // namespace relane::passes
