#pragma once

#include <map>
#include <vector>

#include "ir/access.hpp"
#include "ir/function.hpp"
#include "relane/usc.hpp"

namespace relane::usc {

/// The bindings of the buffers that AMD code uses. It is a BufferNamer.
class GuestBuffers {
 public:
  /// Appends one to `bindings` for each.
  static Result<GuestBuffers> bind(const ir::Function& function, std::vector<Binding>& bindings);

  /// How far the push constants are read.
  u32 push_constant_bytes() const { return push_constant_bytes_; }
  Placement operator()(ir::Space space, u32 buffer) const;

 private:
  /// By ir::Access::buffer.
  std::map<u32, u32> bindings_;
  u32 push_constant_bytes_ = 0;
};

}  // namespace relane::usc
