// scripts/test-embedding also builds this file under ThreadSanitizer.

#include <gtest/gtest.h>

#include <thread>

#include "embedding/scale_draw.hpp"
#include "relane/cache.hpp"

namespace relane {
namespace {

TEST(Threads, ShareAnAnalysisAndACacheAndAllEmitTheSameWords) {
  ShaderCache cache;
  const Shader shader = test::ScaleDraw().shader();
  const Analysis per_lane = cache.analyse(0, shader).value();
  const Analysis whole_wave = cache.analyse(1, shader, {.keep_waves = true}).value();
  const auto compile_all = [&] {
    std::vector<std::vector<u32>> modules;
    for (const Analysis& analysis : {per_lane, whole_wave, cache.restore(1).value()}) {
      for (const u32 stride : {4U, 8U, 16U}) {
        modules.push_back(emit(analysis, test::ScaleDraw(stride).key(analysis)).value().spirv);
      }
    }
    return modules;
  };

  std::vector<std::vector<std::vector<u32>>> results(8);
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (auto& result : results) threads.emplace_back([&] { result = compile_all(); });
  }
  const auto expected = compile_all();
  EXPECT_NE(expected[0], expected[1]);
  for (const auto& result : results) EXPECT_EQ(result, expected);
}

}  // namespace
}  // namespace relane
