#include <gmock/gmock.h>

#include <cstring>

#include "embedding/scale_draw.hpp"
#include "embedding/scratch_folder.hpp"
#include "harness/assemble.hpp"
#include "relane/images.hpp"
#include "relane/relane.h"

namespace relane {
namespace {

using test::ScaleDraw;

class CApi : public test::ScratchFolder {
 protected:
  CApi() {
    relane_shader_init(&shader, sizeof shader);
    shader.arch = RELANE_PS4;
    shader.code = kScaleShader;
    shader.code_size = sizeof kScaleShader;
    shader.user_sgpr_count = 3;
    relane_target_init(&target, sizeof target);
    relane_draw_init(&draw, sizeof draw);
    draw.user_data = guest.draw().user_data.data();
    draw.user_data_count = 3;
  }

  ~CApi() override {
    relane_error_destroy(error);
    relane_module_destroy(module);
    relane_resolution_destroy(resolution);
    relane_analysis_destroy(analysis);
  }

  static u32 read_guest(void* context, u64 address, void* out, size_t size) {
    return static_cast<u32>(
        static_cast<ScaleDraw*>(context)->read(address, {static_cast<std::byte*>(out), size}));
  }

  void compile_draw() {
    ASSERT_EQ(relane_analyse(&shader, &memory, &analysis, &error), RELANE_OK)
        << relane_error_message(error);
    ASSERT_EQ(relane_resolution_create(analysis, &target, &resolution, &error), RELANE_OK);
    relane_resolve(&draw, &memory, resolution);
    ASSERT_EQ(relane_emit(analysis, relane_resolution_key(resolution), &target, &module, &error),
              RELANE_OK)
        << relane_error_message(error);
  }

  std::vector<u32> spirv() const {
    relane_module_info info{.struct_size = sizeof info};
    relane_module_describe(module, &info);
    return {info.spirv, info.spirv + info.spirv_word_count};
  }

  ScaleDraw guest;
  relane_memory memory{read_guest, &guest};
  relane_shader shader{};
  relane_target target{};
  relane_draw draw{};
  relane_analysis* analysis = nullptr;
  relane_resolution* resolution = nullptr;
  relane_module* module = nullptr;
  relane_error* error = nullptr;
};

TEST_F(CApi, GivesWhatTheCppApiGives) {
  target.first_binding = 5;
  ASSERT_NO_FATAL_FAILURE(compile_draw());
  const Analysis expected = analyse(guest.shader()).value();
  EXPECT_EQ(spirv(), emit(expected, guest.key(expected), {.layout = {.first_binding = 5}})->spirv);
  EXPECT_EQ(relane_resolution_key_hash(resolution), hash(guest.key(expected)));
  EXPECT_EQ(relane_analysis_lowering(analysis), RELANE_PER_LANE);
  EXPECT_EQ(relane_analysis_lowering_cause(analysis), nullptr);

  relane_binding binding{.struct_size = sizeof binding};
  EXPECT_FALSE(relane_module_binding(module, 2, &binding));
  for (const u32 i : {0U, 1U}) {
    ASSERT_TRUE(relane_module_binding(module, i, &binding));
    EXPECT_EQ(binding.binding, 5 + i);
    EXPECT_EQ(relane_resolution_buffer(resolution, binding.index).address,
              binding.written ? ScaleDraw::kOutput : ScaleDraw::kInput);
  }
  size_t count = 0;
  const u32* constants = relane_resolution_constants(resolution, &count);
  EXPECT_THAT(std::vector(constants, constants + count), testing::Contains(draw.user_data[2]));
}

TEST_F(CApi, DescribesImagesAndSamplers) {
  const std::vector<std::byte> code = test::assemble(R"(
    image_sample_lz v1, v[0:1], s[0:7], s[8:11] dmask:1
    buffer_store_dword v1, v0, s[12:15], 0 idxen
    s_endpgm)",
                                                     Arch::Ps4);
  // An RGBA8 image of 8 by 4 at 0x20000, and a bilinear sampler.
  const u32 user_data[16] = {0x200, 10 << 20, 7 | 3 << 14, 0x90800fac, 7 << 13, 0,
                             0,     0,        0,           0,          5 << 20};
  shader.code = code.data();
  shader.code_size = code.size();
  shader.user_sgpr_count = draw.user_data_count = 16;
  draw.user_data = user_data;
  ASSERT_NO_FATAL_FAILURE(compile_draw());

  relane_image_view view{.struct_size = sizeof view};
  relane_sampler sampler{.struct_size = sizeof sampler};
  u32 described = 0;
  for (u32 i = 0; i < 8; ++i) {
    described += relane_describe_image(resolution, module, i, 0, &view) ? 1 : 0;
    described += relane_describe_sampler(resolution, module, i, 0, &sampler) ? 1 : 0;
  }
  EXPECT_EQ(described, 2U);
  EXPECT_EQ(view.address, 0x20000U);
  EXPECT_THAT(view.extent, testing::ElementsAre(8, 4, 1));
  EXPECT_EQ(sampler.vk_mag_filter, 1U);
  EXPECT_TRUE(sampler.seamless_cube);
  EXPECT_EQ(relane_resolution_image(resolution, 0)[0], 0x200U);
  EXPECT_EQ(relane_resolution_sampler(resolution, 0)[2], 5U << 20);
  EXPECT_EQ(relane_resolution_image(resolution, 1), nullptr);
}

TEST_F(CApi, TellsWhetherADrawCallsTheSameCode) {
  const std::vector<std::byte> code =
      test::assemble("s_swappc_b64 s[0:1], s[0:1]\ns_endpgm", Arch::Ps4);
  std::array<u32, 8> callee{0xbe802000};  // s_setpc_b64 s[0:1]
  const auto read_callee = [](void* context, u64 address, void* out, size_t size) -> u32 {
    if (address + size > 32) return RELANE_READ_UNMAPPED;
    std::memcpy(out, static_cast<const std::byte*>(context) + address, size);
    return RELANE_READ_OK;
  };
  memory = {read_callee, callee.data()};
  const u32 user_data[3] = {};
  shader.code = code.data();
  shader.code_size = code.size();
  shader.user_data = draw.user_data = user_data;
  shader.user_data_count = 3;
  ASSERT_NO_FATAL_FAILURE(compile_draw());
  EXPECT_TRUE(relane_calls_same_code(analysis, &draw, &memory));
  callee[0] = 0xbf800000;
  EXPECT_FALSE(relane_calls_same_code(analysis, &draw, &memory));
}

TEST_F(CApi, KeepsACacheInTheCallersBytes) {
  relane_cache* cache = nullptr;
  ASSERT_EQ(relane_cache_load(nullptr, &cache, &error), RELANE_OK);
  ASSERT_EQ(relane_cache_analyse(cache, 9, &shader, &memory, &analysis, &error), RELANE_OK);
  std::string kept;
  const auto keep = [](void* context, const void* bytes, size_t size) {
    static_cast<std::string*>(context)->assign(static_cast<const char*>(bytes), size);
  };
  EXPECT_EQ(relane_cache_serialise(cache, keep, &kept, &error), RELANE_OK);
  relane_cache_destroy(cache);
  EXPECT_EQ(relane_cache_deserialise(kept.data() + 1, kept.size() - 1, &cache, nullptr),
            RELANE_INVALID_INPUT);
  ASSERT_EQ(relane_cache_deserialise(kept.data(), kept.size(), &cache, &error), RELANE_OK);
  EXPECT_EQ(*relane_cache_ids(cache, nullptr), 9U);
  relane_cache_destroy(cache);
}

TEST_F(CApi, ReportsAnErrorWithItsOffset) {
  const u32 code[] = {0xbf800000, 0xffffffff};
  shader.code = code;
  shader.code_size = sizeof code;
  EXPECT_EQ(relane_analyse(&shader, nullptr, &analysis, &error), RELANE_INVALID_INPUT);
  EXPECT_EQ(analysis, nullptr);
  EXPECT_EQ(relane_error_offset(error), 4);
  EXPECT_THAT(relane_error_message(error), testing::HasSubstr("0xffffffff"));
}

TEST_F(CApi, RefusesNullPointersAndStructsThatWereNotPrepared) {
  const relane_shader zeroed{};
  EXPECT_EQ(relane_analyse(nullptr, nullptr, &analysis, nullptr), RELANE_INVALID_INPUT);
  EXPECT_EQ(relane_analyse(&zeroed, nullptr, &analysis, nullptr), RELANE_INVALID_INPUT);
  EXPECT_EQ(relane_analyse(&shader, nullptr, nullptr, nullptr), RELANE_INVALID_INPUT);
  EXPECT_EQ(relane_emit(nullptr, {}, &target, &module, nullptr), RELANE_INVALID_INPUT);
  EXPECT_EQ(relane_feature("no such feature"), 0U);
  EXPECT_NE(relane_feature("storage8") & target.features, 0U);
}

TEST_F(CApi, TakesTheStructsOfOlderAndNewerCallers) {
  struct Newer {
    relane_shader shader;
    u64 novelty;
  } newer{};
  relane_shader_init(&newer.shader, sizeof newer);
  newer.shader.code = kScaleShader;
  newer.shader.code_size = sizeof kScaleShader;
  newer.novelty = 1;
  EXPECT_EQ(relane_analyse(&newer.shader, nullptr, &analysis, nullptr), RELANE_UNSUPPORTED);
  newer.novelty = 0;
  EXPECT_EQ(relane_analyse(&newer.shader, nullptr, &analysis, nullptr), RELANE_OK);
  relane_analysis_destroy(analysis);

  shader.struct_size = offsetof(relane_shader, workgroup_size);
  std::memset(shader.workgroup_size, 0xff, sizeof shader - shader.struct_size);
  ASSERT_NO_FATAL_FAILURE(compile_draw());
  relane_module_info info{.struct_size = offsetof(relane_module_info, features), .features = 77};
  relane_module_describe(module, &info);
  EXPECT_EQ(info.spirv[0], 0x07230203U);
  EXPECT_EQ(info.features, 77U);
}

TEST_F(CApi, CachesAndCaptures) {
  ASSERT_NO_FATAL_FAILURE(compile_draw());
  const std::vector<u32> expected = spirv();
  const std::string path = (folder / "caché").string();
  relane_cache* cache = nullptr;
  relane_analysis* cached = nullptr;
  ASSERT_EQ(relane_cache_load(path.c_str(), &cache, nullptr), RELANE_OK);
  EXPECT_EQ(relane_cache_analyse(cache, 9, &shader, nullptr, &cached, nullptr), RELANE_OK);
  EXPECT_EQ(relane_cache_add_key(cache, 9, relane_resolution_key(resolution), nullptr), RELANE_OK);
  EXPECT_EQ(relane_cache_add_key(cache, 8, {}, nullptr), RELANE_INVALID_INPUT);
  EXPECT_EQ(relane_cache_save(cache, path.c_str(), nullptr), RELANE_OK);
  relane_analysis_destroy(cached);
  relane_cache_destroy(cache);

  ASSERT_EQ(relane_cache_load(path.c_str(), &cache, nullptr), RELANE_OK);
  size_t count = 0;
  const u64 id = *relane_cache_ids(cache, &count);
  relane_key key{};
  EXPECT_EQ(count, 1U);
  EXPECT_FALSE(relane_cache_key(cache, id, 1, &key));
  EXPECT_TRUE(relane_cache_key(cache, id, 0, &key));
  EXPECT_EQ(relane_cache_restore(cache, id, &cached, nullptr), RELANE_OK);
  relane_module_destroy(module);
  ASSERT_EQ(relane_emit(cached, key, &target, &module, nullptr), RELANE_OK);
  EXPECT_EQ(spirv(), expected);
  relane_analysis_destroy(cached);
  relane_cache_destroy(cache);

  EXPECT_EQ(relane_capture(folder.c_str(), &shader, &draw, &memory, nullptr, nullptr, 0, nullptr),
            RELANE_OK);
  EXPECT_TRUE(std::filesystem::exists(folder / "job.json"));
}

}  // namespace
}  // namespace relane
