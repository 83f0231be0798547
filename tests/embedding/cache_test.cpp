#include "relane/cache.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <map>

#include "embedding/cache_file.hpp"
#include "embedding/first_release_draws.hpp"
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

ShaderCache cache_of(std::initializer_list<u64> ids) {
  ShaderCache cache;
  for (const u64 id : ids) EXPECT_TRUE(cache.analyse(id, ScaleDraw().shader()));
  return cache;
}

std::ptrdiff_t count_files(const std::filesystem::path& folder) {
  return std::distance(std::filesystem::directory_iterator(folder), {});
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

TEST_F(Cache, StillReadsEveryVersion) {
  const ShaderCache first = ShaderCache::load(RELANE_TESTS_DIR "/embedding/version1.cache").value();
  const ShaderCache second =
      ShaderCache::load(RELANE_TESTS_DIR "/embedding/version2.cache").value();
  EXPECT_EQ(first.serialise(), second.serialise());
  const Analysis fresh = analyse(ScaleDraw().shader()).value();
  for (const ShaderCache* cache : {&first, &second}) {
    EXPECT_THAT(cache->damage(), testing::IsEmpty());
    const Analysis restored = cache->restore(7).value();
    EXPECT_THAT(cache->keys(7),
                testing::ElementsAre(ScaleDraw(4).key(fresh), ScaleDraw(8).key(fresh)));
    for (const VariantKey& key : cache->keys(7)) {
      EXPECT_EQ(emit(restored, key).value().spirv, emit(fresh, key).value().spirv);
    }
  }
}

TEST_F(Cache, TurnsVersion1KeysIntoThoseThatTheirDrawsGiveToday) {
  const ShaderCache cache =
      ShaderCache::load(RELANE_TESTS_DIR "/embedding/version1_keys.cache").value();
  const Host host{.buffer_offset_alignment = 64};
  std::map<u64, std::vector<VariantKey>> keys;
  for (const auto& [id, user_data] : test::kFirstReleaseDraws) {
    const Analysis analysis = cache.restore(id).value();
    Resolution resolution(analysis, host);
    resolve({.user_data = user_data}, ScaleDraw(), resolution);
    keys[id].push_back(resolution.key());
    EXPECT_TRUE(emit(analysis, resolution.key(), {.host = host}));
  }
  ASSERT_THAT(cache.ids(), testing::ElementsAre(1, 2));
  for (const auto& [id, expected] : keys) {
    EXPECT_THAT(cache.keys(id), testing::ElementsAreArray(expected)) << id;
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

TEST_F(Cache, AFlippedBitOrALostByteCostsOneShaderAtMost) {
  constexpr size_t kSignatureAndVersion = 12;
  constexpr size_t kHeader = 24;
  const std::vector<std::byte> whole = cache_of({1, 2, 3}).serialise();
  const size_t entry_bytes = (whole.size() - kHeader) / 3;
  for (size_t at = kHeader; at < whole.size(); ++at) {
    std::vector<u64> others{1, 2, 3};
    std::erase(others, 1 + (at - kHeader) / entry_bytes);
    std::vector<std::byte> flipped = whole;
    flipped[at] ^= static_cast<std::byte>(1 << at % 8);
    const ShaderCache cache = ShaderCache::deserialise(flipped).value();
    ASSERT_EQ(cache.ids(), others) << at;
    ASSERT_EQ(cache.damage().size(), 1U) << at;

    std::vector<std::byte> shorter = whole;
    shorter.erase(shorter.begin() + static_cast<std::ptrdiff_t>(at));
    const ShaderCache rest = ShaderCache::deserialise(shorter).value();
    ASSERT_EQ(rest.ids(), others) << at;
    ASSERT_FALSE(rest.damage().empty()) << at;
  }
  for (size_t at = 0; at < kHeader; ++at) {
    std::vector<std::byte> flipped = whole;
    flipped[at] ^= std::byte{0x10};
    const auto cache = ShaderCache::deserialise(flipped);
    ASSERT_EQ(cache.has_value(), at >= kSignatureAndVersion) << at;
    if (!cache) continue;
    EXPECT_EQ(cache->ids().size(), 3U);
    EXPECT_EQ(cache->damage().size(), 1U);
  }
}

TEST_F(Cache, ACutKeepsTheShadersBeforeIt) {
  const std::vector<std::byte> whole = cache_of({1, 2, 3}).serialise();
  for (size_t size = 24; size < whole.size(); ++size) {
    const ShaderCache cache = ShaderCache::deserialise(Bytes(whole).first(size)).value();
    ASSERT_EQ(cache.ids().size(), (size - 24) / ((whole.size() - 24) / 3)) << size;
    ASSERT_FALSE(cache.damage().empty()) << size;
  }
}

TEST_F(Cache, ALaterVersionIsNamedAndNeverReplaced) {
  std::vector<std::byte> bytes = two_variants().serialise();
  bytes[8] = std::byte{3};
  embedding::seal_cache_file(bytes);
  EXPECT_THAT(ShaderCache::deserialise(bytes).error().message, HasSubstr("version 3"));
  runner::write_file(folder / "cache", bytes);
  EXPECT_THAT(two_variants().save(folder / "cache").error().message, HasSubstr("version 3"));
  EXPECT_EQ(runner::read_file(folder / "cache"), bytes);
}

TEST_F(Cache, AnOversizedFileIsRefusedUnread) {
  ASSERT_TRUE(two_variants().save(folder / "cache"));
  std::filesystem::resize_file(folder / "cache", embedding::kMaxCacheBytes + 1);
  EXPECT_EQ(ShaderCache::load(folder / "cache").error().kind, ErrorKind::LimitExceeded);
}

TEST_F(Cache, ProcessesThatSaveAtOnceLoseNothing) {
  constexpr u64 kProcesses = 4;
  constexpr u64 kSaves = 10;
  std::vector<pid_t> children;
  for (u64 process = 0; process < kProcesses; ++process) {
    if (children.emplace_back(fork()) != 0) continue;
    bool saved = true;
    for (u64 save = 0; save < kSaves; ++save) {
      ShaderCache cache = cache_of({0, 1 + process * kSaves + save});
      cache.add_key(0, {{static_cast<u32>(process)}});
      saved &= cache.save(folder / "cache").has_value();
    }
    _exit(saved ? 0 : 1);
  }
  for (const pid_t child : children) {
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
  }
  const ShaderCache cache = ShaderCache::load(folder / "cache").value();
  EXPECT_EQ(cache.ids().size(), 1 + kProcesses * kSaves);
  EXPECT_EQ(cache.keys(0).size(), kProcesses);
  EXPECT_EQ(count_files(folder), 1);
}

TEST_F(Cache, AShaderThatWasOnlyLoadedDoesNotUndoItsReplacement) {
  ASSERT_TRUE(two_variants().save(folder / "cache"));
  const ShaderCache stale = ShaderCache::load(folder / "cache").value();
  ShaderCache newer;
  Shader shader = ScaleDraw().shader();
  shader.workgroup_size = {32, 1, 1};
  ASSERT_TRUE(newer.analyse(7, shader));
  ASSERT_TRUE(newer.save(folder / "cache"));
  ASSERT_TRUE(stale.save(folder / "cache"));
  EXPECT_EQ(runner::read_file(folder / "cache"), newer.serialise());
}

TEST_F(Cache, SavingKeepsAVersion1FilesShadersItsModeAndALinkToIt) {
  namespace fs = std::filesystem;
  constexpr fs::perms kMode =
      fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
  fs::copy_file(RELANE_TESTS_DIR "/embedding/version1.cache", folder / "cache");
  fs::permissions(folder / "cache", kMode);
  fs::create_symlink("cache", folder / "link");
  ASSERT_TRUE(cache_of({1}).save(folder / "link"));
  EXPECT_THAT(ShaderCache::load(folder / "cache")->ids(), testing::ElementsAre(1, 7));
  EXPECT_EQ(fs::status(folder / "cache").permissions(), kMode);
}

TEST_F(Cache, AMissingFileIsEmptyButAnUnwritableOneIsAnError) {
  EXPECT_TRUE(ShaderCache::load(folder / "none").value().ids().empty());
  EXPECT_THAT(ShaderCache().save(folder / "none" / "cache").error().message,
              HasSubstr("can't write"));
  EXPECT_FALSE(ShaderCache::load(folder));
}

TEST_F(Cache, AnInterruptedWriteLeavesTheOldFileAndTheNextSaveClearsUp) {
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
  EXPECT_EQ(count_files(folder), 2);
  ASSERT_TRUE(two_variants().save(folder / "cache"));
  EXPECT_EQ(count_files(folder), 1);
}

}  // namespace
}  // namespace relane
