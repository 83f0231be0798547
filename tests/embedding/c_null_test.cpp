#include <gmock/gmock.h>

#include <regex>
#include <set>

#include "embedding/scale_draw.hpp"
#include "relane/cache.hpp"
#include "relane/relane.h"
#include "runner/files.hpp"

namespace relane {
namespace {

/// Calls a function with every argument null or zero.
template <typename Returned, typename... Arguments>
Returned with_nulls(Returned (*function)(Arguments...)) {
  return function(Arguments{}...);
}

TEST(CNulls, NoFunctionCrashes) {
  std::set<std::string> called;
#define RELANE_CALL(name) (called.insert("relane_" #name), with_nulls(relane_##name))
  EXPECT_NE(RELANE_CALL(version), nullptr);
  EXPECT_NE(RELANE_CALL(error_message), nullptr);
  EXPECT_EQ(RELANE_CALL(error_offset), -1);
  EXPECT_FALSE(RELANE_CALL(error_approximation));
  EXPECT_FALSE(RELANE_CALL(error_part));
  RELANE_CALL(error_destroy);
  RELANE_CALL(shader_init);
  RELANE_CALL(draw_init);
  EXPECT_FALSE(RELANE_CALL(feature));
  RELANE_CALL(target_init);
  EXPECT_EQ(RELANE_CALL(analyse), RELANE_INVALID_INPUT);
  EXPECT_FALSE(RELANE_CALL(analysis_lowering));
  EXPECT_FALSE(RELANE_CALL(analysis_lowering_cause));
  EXPECT_EQ(RELANE_CALL(analysis_default_key).word_count, 0U);
  EXPECT_FALSE(RELANE_CALL(calls_same_code));
  RELANE_CALL(analysis_destroy);
  EXPECT_EQ(RELANE_CALL(resolution_create), RELANE_INVALID_INPUT);
  RELANE_CALL(resolve);
  EXPECT_EQ(RELANE_CALL(resolution_key).word_count, 0U);
  EXPECT_FALSE(RELANE_CALL(resolution_key_hash));
  EXPECT_EQ(RELANE_CALL(resolution_buffer).size, 0U);
  EXPECT_FALSE(RELANE_CALL(resolution_constants));
  EXPECT_FALSE(RELANE_CALL(resolution_descriptor_map));
  EXPECT_FALSE(RELANE_CALL(resolution_image));
  EXPECT_FALSE(RELANE_CALL(resolution_sampler));
  RELANE_CALL(resolution_destroy);
  EXPECT_EQ(RELANE_CALL(heap_create), RELANE_INVALID_INPUT);
  EXPECT_EQ(RELANE_CALL(heap_add_image), RELANE_INVALID_INPUT);
  EXPECT_EQ(RELANE_CALL(heap_add_sampler), RELANE_INVALID_INPUT);
  RELANE_CALL(heap_clear);
  EXPECT_FALSE(RELANE_CALL(heap_words));
  EXPECT_FALSE(RELANE_CALL(needs_heap));
  EXPECT_EQ(RELANE_CALL(resolve_with_heap), RELANE_INVALID_INPUT);
  RELANE_CALL(heap_destroy);
  EXPECT_EQ(RELANE_CALL(emit), RELANE_INVALID_INPUT);
  RELANE_CALL(module_describe);
  EXPECT_FALSE(RELANE_CALL(module_binding));
  EXPECT_FALSE(RELANE_CALL(describe_image));
  EXPECT_FALSE(RELANE_CALL(describe_sampler));
  RELANE_CALL(module_destroy);
  EXPECT_FALSE(RELANE_CALL(analysis_vk_stage));
  EXPECT_FALSE(RELANE_CALL(analysis_part));
  EXPECT_EQ(RELANE_CALL(analyse_program), RELANE_INVALID_INPUT);
  EXPECT_FALSE(RELANE_CALL(program_route));
  EXPECT_FALSE(RELANE_CALL(program_route_cause));
  EXPECT_FALSE(RELANE_CALL(program_shader_count));
  EXPECT_FALSE(RELANE_CALL(program_shader));
  EXPECT_FALSE(RELANE_CALL(program_pass));
  EXPECT_EQ(RELANE_CALL(emit_program), RELANE_INVALID_INPUT);
  EXPECT_FALSE(RELANE_CALL(pass_size));
  EXPECT_FALSE(RELANE_CALL(dispatch_size));
  EXPECT_FALSE(RELANE_CALL(ring_bytes));
  EXPECT_FALSE(RELANE_CALL(program_needs_arguments));
  EXPECT_EQ(RELANE_CALL(indirect_register).value, 0U);
  EXPECT_EQ(RELANE_CALL(arguments_of).size, 0U);
  EXPECT_EQ(RELANE_CALL(read_arguments), RELANE_READ_OK);
  EXPECT_EQ(RELANE_CALL(capture_program), RELANE_INVALID_INPUT);
  RELANE_CALL(program_destroy);
  EXPECT_EQ(RELANE_CALL(cache_load), RELANE_INVALID_INPUT);
  EXPECT_FALSE(RELANE_CALL(cache_damage));
  EXPECT_EQ(RELANE_CALL(cache_save), RELANE_INVALID_INPUT);
  EXPECT_EQ(RELANE_CALL(cache_serialise), RELANE_INVALID_INPUT);
  EXPECT_EQ(RELANE_CALL(cache_deserialise), RELANE_INVALID_INPUT);
  EXPECT_EQ(RELANE_CALL(cache_analyse), RELANE_INVALID_INPUT);
  EXPECT_EQ(RELANE_CALL(cache_add_key), RELANE_INVALID_INPUT);
  EXPECT_FALSE(RELANE_CALL(cache_ids));
  EXPECT_EQ(RELANE_CALL(cache_restore), RELANE_INVALID_INPUT);
  EXPECT_FALSE(RELANE_CALL(cache_key));
  RELANE_CALL(cache_destroy);
  EXPECT_EQ(RELANE_CALL(capture), RELANE_INVALID_INPUT);
  EXPECT_EQ(RELANE_CALL(analysis_generic_key).word_count, 0U);
  EXPECT_FALSE(RELANE_CALL(resolution_describe_buffer));
  EXPECT_EQ(RELANE_CALL(resolution_gpu_owned).size, 0U);
  EXPECT_FALSE(RELANE_CALL(resolution_table_version));
  RELANE_CALL(make_generic);
  EXPECT_EQ(RELANE_CALL(find_program), RELANE_INVALID_INPUT);
  EXPECT_EQ(RELANE_CALL(recompiler_create), RELANE_INVALID_INPUT);
  EXPECT_EQ(RELANE_CALL(recompiler_compile), RELANE_INVALID_INPUT);
  EXPECT_EQ(RELANE_CALL(recompiler_compile_generic), RELANE_INVALID_INPUT);
  EXPECT_EQ(RELANE_CALL(recompiler_stored), RELANE_INVALID_INPUT);
  EXPECT_EQ(RELANE_CALL(recompiler_save), RELANE_INVALID_INPUT);
  EXPECT_EQ(RELANE_CALL(context_create), RELANE_INVALID_INPUT);
  EXPECT_EQ(RELANE_CALL(context_prepare), RELANE_INVALID_INPUT);
  EXPECT_FALSE(RELANE_CALL(guest_program_identity));
  EXPECT_FALSE(RELANE_CALL(guest_program_part));
  EXPECT_FALSE(RELANE_CALL(context_resolution));
  EXPECT_FALSE(RELANE_CALL(context_heap));
  EXPECT_FALSE(RELANE_CALL(pipeline_identity));
  EXPECT_FALSE(RELANE_CALL(pipeline_hash));
  EXPECT_FALSE(RELANE_CALL(pipeline_is_generic));
  EXPECT_FALSE(RELANE_CALL(pipeline_program));
  EXPECT_FALSE(RELANE_CALL(pipeline_stage));
  RELANE_CALL(guest_program_destroy);
  RELANE_CALL(recompiler_destroy);
  RELANE_CALL(miss_destroy);
  RELANE_CALL(context_destroy);
#undef RELANE_CALL

  const std::string header(
      as_text(runner::read_file(RELANE_TESTS_DIR "/../include/relane/relane.h")));
  const std::regex declaration(R"((relane_\w+)\()");
  for (std::sregex_iterator each(header.begin(), header.end(), declaration), end; each != end;
       ++each) {
    EXPECT_TRUE(called.contains((*each)[1])) << (*each)[1] << " is missing from this test";
  }
}

TEST(CNulls, ACountIsZeroed) {
  size_t count = 1;
  EXPECT_EQ(relane_cache_ids(nullptr, &count), nullptr);
  EXPECT_EQ(count, 0U);
}

TEST(CCache, TellsOfADamagedShader) {
  ShaderCache whole;
  for (const u64 id : {1U, 2U}) ASSERT_TRUE(whole.analyse(id, test::ScaleDraw().shader()));
  std::vector<std::byte> bytes = whole.serialise();
  bytes.back() ^= std::byte{1};
  relane_cache* cache = nullptr;
  ASSERT_EQ(relane_cache_deserialise(bytes.data(), bytes.size(), &cache, nullptr), RELANE_OK);
  size_t count = 0;
  EXPECT_EQ(*relane_cache_ids(cache, &count), 1U);
  EXPECT_EQ(count, 1U);
  EXPECT_THAT(relane_error_message(relane_cache_damage(cache, 0)),
              testing::HasSubstr("shader 0x2"));
  EXPECT_EQ(relane_cache_damage(cache, 1), nullptr);
  relane_cache_destroy(cache);
}

}  // namespace
}  // namespace relane
