#pragma once

#include <gtest/gtest.h>

#include <string>

#include "ir/builder.hpp"
#include "ir/text/text.hpp"
#include "ir/verify.hpp"

namespace relane::test {

/// Text that does not parse fails the running test and gives an empty function.
inline ir::Function parse_ir(std::string_view text) {
  auto function = ir::parse(text);
  if (function) return std::move(*function);
  ADD_FAILURE() << function.error().message;
  return ir::Builder(ir::Header{}).finish();
}

/// The verified function's instructions, after a first newline so that they line up in a raw
/// string.
inline std::string body_of(const ir::Function& function) {
  const auto valid = ir::verify(function);
  if (!valid) return valid.error().message;
  const std::string text = ir::print(function);
  return text.substr(text.find('\n'));
}

}  // namespace relane::test
