#include "harness/glsl.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstring>

#include "harness/assemble.hpp"

namespace relane::test {

std::vector<u32> compile_glsl(std::string_view stage, std::string_view text) {
  const auto bytes =
      run_tool(fmt::format("glslangValidator -V -S {} $IN -o $OUT >&2", stage), text);
  if (!bytes) {
    ADD_FAILURE() << "glslang refuses this:\n" << bytes.error().message;
    return {};
  }
  std::vector<u32> words(bytes->size() / sizeof(u32));
  std::memcpy(words.data(), bytes->data(), words.size() * sizeof(u32));
  return words;
}

}  // namespace relane::test
