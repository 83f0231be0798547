#include "runner/draw_job.hpp"

#include <gmock/gmock.h>

#include "end_to_end/graphics/scene.hpp"
#include "isa/launch/launch.hpp"
#include "runner/run.hpp"

namespace relane::test {
namespace {

TEST(DrawJob, NamesWhatIsWrongWithIt) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {R"({"size": [64, 64]})", "targets[0].address: 65536 bytes are needed"},
      {R"({"size": [20000, 1]})", "size: the most is 16384"},
      {R"({"samples": 3})", "samples: expected 1 or 4"},
      {R"({"topology": "triangle"})", "did you mean \"triangles\""},
      {R"({"targets": [{"address": 65536, "format": "8_8_8_8_unrom"}]})", "8_8_8_8_unorm"},
      {R"({"indices": {"address": 4, "bits": 16}})", "indices.address: 6 bytes are needed"},
      {R"({"viewports": [[4, 4, 8, 8]]})", "within the targets"},
      {R"({"registers": {"CB_BLEND0_CONTROL": "0x4000000d"}})", "blend factor 13"},
      {R"({"pixel": null})", "pixel"},
      {R"({"vertex": null})", "a draw needs \"vertex\""},
      {R"({"topology": "lines", "registers": {"VGT_PRIMITIVE_TYPE": 4}})", "says otherwise"},
      {R"({"topology": "patches"})", "patches need tessellation"},
      {R"({"vertex": {"back_half": {}}})", "only a merged stage has halves"},
  };
  for (const auto& [change, error] : cases) {
    Scene{.job = nlohmann::json::parse(change)}.expect_refused(error);
  }
}

TEST(DrawJob, GivesItsTopologyToTheStagesBeforeTheRasteriser) {
  const runner::Job job = Scene{.job = {{"topology", "triangle_fan"}}}.make_job().value();
  EXPECT_EQ(job.draw->topology, isa::PrimitiveType::TriangleFan);
  EXPECT_EQ(isa::find_register(job.shaders[0].shader(), Register::VgtPrimitiveType), 5U);
  EXPECT_FALSE(isa::find_register(job.shaders[1].shader(), Register::VgtPrimitiveType));
}

TEST(DrawJob, AnEndlessDrawRunsOutOfSteps) {
  runner::Job job = Scene{.job = {{"count", ~0U}, {"instances", ~0U}}}.make_job().value();
  const Result<void> ran = runner::run_on_interpreter(job, 500);
  ASSERT_FALSE(ran);
  EXPECT_EQ(ran.error().kind, ErrorKind::LimitExceeded);
}

}  // namespace
}  // namespace relane::test
