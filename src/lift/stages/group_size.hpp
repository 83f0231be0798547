// The size of the running workgroup, in a dispatch whose last ones may be partly filled.
#pragma once

#include <array>

#include "ir/builder.hpp"
#include "isa/launch/launch.hpp"

namespace relane::lift {

class GroupSize {
 public:
  GroupSize(ir::Builder& builder, const Shader& shader, const isa::Launch& launch);

  ir::Value threads() const;
  ir::Value waves() const;
  ir::Value thread_id(u32 axis) const;

 private:
  ir::Builder& b_;
  const isa::Launch& launch_;
  std::array<ir::Value, 3> sides_;
};

}  // namespace relane::lift
