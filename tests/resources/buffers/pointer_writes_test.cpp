#include <gtest/gtest.h>

#include <algorithm>

#include "harness/assemble.hpp"
#include "relane/relane.hpp"

namespace relane::test {
namespace {

TEST(PageTableBinding, IsWrittenIfAPointerIs) {
  const std::pair<std::string, bool> cases[] = {{"flat_store_dword v[0:1], v2", true},
                                                {"flat_atomic_add v[0:1], v2", true},
                                                {"flat_load_dword v2, v[0:1]", false}};
  for (const auto& [access, written] : cases) {
    const auto code = assemble("v_mov_b32 v1, s4\n" + access + R"(
        buffer_store_dword v2, off, s[0:3], 0
        s_endpgm)",
                               Arch::Gfx700);
    const auto module = analyse({.code = code}).and_then([](const Analysis& analysis) {
      return emit(analysis, analysis.default_key());
    });
    ASSERT_TRUE(module) << describe(module.error());
    const auto table = std::ranges::find(module->bindings, BindingKind::PageTable, &Binding::kind);
    ASSERT_NE(table, module->bindings.end());
    EXPECT_EQ(table->written, written) << access;
  }
}

}  // namespace
}  // namespace relane::test
