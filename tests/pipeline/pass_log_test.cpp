#include "pipeline/pass_log.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "harness/assemble.hpp"
#include "harness/ir_text.hpp"
#include "relane/usc.hpp"

namespace relane::test {
namespace {

TEST(PassLog, InvalidIrEndsTheCompileWithThePassesName) {
  ir::Function function = parse_ir("Barrier");
  function.header.stage = ir::HostStage::Vertex;
  const Result<void> outcome = guarded([&]() -> Result<void> {
    PassLog::verify("careless", function);
    return {};
  });
  ASSERT_FALSE(outcome);
  EXPECT_EQ(outcome.error().kind, ErrorKind::Internal);
  EXPECT_THAT(outcome.error().message, testing::StartsWith("after careless: invalid IR"));
}

TEST(PassLog, ThePowerVrPathShowsItsPassesToo) {
  const auto code = assemble("buffer_store_dword v0, v0, s[0:3], 0 idxen\ns_endpgm", Arch::Gfx700);
  const Analysis analysis = analyse({.code = code}).value();
  std::vector<std::string> seen;
  const auto listen = [&](std::string_view pass, std::string_view text) {
    EXPECT_TRUE(ir::parse(text)) << text;
    seen.emplace_back(pass);
  };
  ASSERT_TRUE(usc::compile(analysis, analysis.default_key(), {.ir_listener = listen}));
  EXPECT_THAT(seen, testing::IsSupersetOf({"specialise", "legalise-memory", "expand-operations"}));
}

}  // namespace
}  // namespace relane::test
