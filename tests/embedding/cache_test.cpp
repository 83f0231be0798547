#include "relane/cache.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>

#include "embedding/cache_file.hpp"
#include "embedding/scale_draw.hpp"
#include "embedding/scratch_folder.hpp"
#include "harness/assemble.hpp"
#include "runner/files.hpp"

namespace relane {
namespace {

using test::ScaleDraw;
using testing::HasSubstr;
using Cache = test::ScratchFolder;

ShaderCache two_variants() {
  ShaderCache cache;
  const Analysis analysis = cache.analyse(7, ScaleDraw().shader()).value();
  EXPECT_TRUE(cache.add_key(7, ScaleDraw(4).key(analysis)));
  EXPECT_TRUE(cache.add_key(7, ScaleDraw(8).key(analysis)));
  EXPECT_FALSE(cache.add_key(7, ScaleDraw(8).key(analysis)));
  EXPECT_FALSE(cache.add_key(8, analysis.default_key()));
  return cache;
}

TEST_F(Cache, GivesTheSameModulesAfterARestart) {
  ASSERT_TRUE(two_variants().save(folder / "cache"));
  const ShaderCache cache = ShaderCache::load(folder / "cache").value();
  ASSERT_THAT(cache.ids(), testing::ElementsAre(7));
  ASSERT_EQ(cache.keys(7).size(), 2U);
  const Analysis fresh = analyse(ScaleDraw().shader()).value();
  for (const u32 i : {0U, 1U}) {
    EXPECT_EQ(emit(cache.restore(7).value(), cache.keys(7)[i]).value().spirv,
              emit(fresh, ScaleDraw(4 << i).key(fresh)).value().spirv);
  }
  EXPECT_FALSE(cache.restore(8));
}

TEST_F(Cache, KeepsCodeThatWasCalledInGuestMemory) {
  const embedding::Excerpt callee{
      0x5000,
      test::assemble("v_add_f32 v1, 1.0, v0\ns_setpc_b64 s[0:1]\n.fill 256, 4, 0", Arch::Ps4)};
  const std::vector<std::byte> code = test::assemble(
      "s_swappc_b64 s[0:1], s[0:1]\nbuffer_store_dword v1, v0, s[4:7], 0 idxen\ns_endpgm",
      Arch::Ps4);
  const u32 user_data[] = {0x5000, 0};
  const Shader shader{.arch = Arch::Ps4, .code = code, .user_data = user_data};
  const embedding::ReplayedMemory memory({&callee, 1});
  ASSERT_FALSE(analyse(shader));

  ShaderCache cache;
  const auto first = cache.analyse(1, shader, {.memory = &memory});
  ASSERT_TRUE(first) << describe(first.error());
  const Analysis again = ShaderCache::deserialise(cache.serialise())->restore(1).value();
  EXPECT_EQ(emit(again, again.default_key()).value().spirv,
            emit(*first, first->default_key()).value().spirv);
}

TEST_F(Cache, StillReadsVersion1) {
  const ShaderCache cache = ShaderCache::load(RELANE_TESTS_DIR "/embedding/version1.cache").value();
  const Analysis restored = cache.restore(7).value();
  const Analysis fresh = analyse(ScaleDraw().shader()).value();
  EXPECT_THAT(cache.keys(7),
              testing::ElementsAre(ScaleDraw(4).key(fresh), ScaleDraw(8).key(fresh)));
  for (const VariantKey& key : cache.keys(7)) {
    EXPECT_EQ(emit(restored, key).value().spirv, emit(fresh, key).value().spirv);
  }
}

TEST_F(Cache, KeepsAnIdsKeysUntilItsShaderChanges) {
  ShaderCache cache = two_variants();
  Shader shader = ScaleDraw().shader();
  ASSERT_TRUE(cache.analyse(7, shader));
  EXPECT_EQ(cache.keys(7).size(), 2U);
  shader.workgroup_size = {32, 1, 1};
  ASSERT_TRUE(cache.analyse(7, shader));
  EXPECT_EQ(cache.keys(7).size(), 0U);
}

TEST_F(Cache, DetectsEveryFlippedBitAndEveryCut) {
  std::vector<std::byte> bytes = two_variants().serialise();
  for (std::size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
    bytes[bit / 8] ^= static_cast<std::byte>(1 << bit % 8);
    ASSERT_FALSE(ShaderCache::deserialise(bytes)) << bit;
    bytes[bit / 8] ^= static_cast<std::byte>(1 << bit % 8);
    ASSERT_FALSE(ShaderCache::deserialise(Bytes(bytes).first(bit / 8)));
  }
  EXPECT_TRUE(ShaderCache::deserialise(bytes));
}

TEST_F(Cache, NamesALaterVersion) {
  std::vector<std::byte> bytes = two_variants().serialise();
  bytes[8] = std::byte{2};
  embedding::seal_cache_file(bytes);
  EXPECT_THAT(ShaderCache::deserialise(bytes).error().message, HasSubstr("version 2"));
}

TEST_F(Cache, AMissingFileIsEmptyButAnUnwritableOneIsAnError) {
  EXPECT_TRUE(ShaderCache::load(folder / "none").value().ids().empty());
  EXPECT_THAT(ShaderCache().save(folder / "none" / "cache").error().message,
              HasSubstr("can't write"));
  EXPECT_FALSE(ShaderCache::load(folder));
}

TEST_F(Cache, AnInterruptedWriteLeavesTheOldFile) {
  ASSERT_TRUE(ShaderCache().save(folder / "cache"));
  const runner::ByteVector before = runner::read_file(folder / "cache");
  const auto save_until_killed = [&] {
    const ShaderCache larger = two_variants();
    const rlimit file_size{100, 100};
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    setrlimit(RLIMIT_FSIZE, &file_size);
    return larger.save(folder / "cache").has_value();
  };
  EXPECT_EXIT(save_until_killed(), testing::KilledBySignal(SIGXFSZ), "");
  EXPECT_EQ(runner::read_file(folder / "cache"), before);
}

}  // namespace
}  // namespace relane
