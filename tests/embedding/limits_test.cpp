// Past each limit that docs/limits.md states for the library, the answer is a clear refusal.

#include <gmock/gmock.h>

#include "relane/relane.hpp"
#include "support/bits.hpp"

namespace relane {
namespace {

using Words = std::vector<u32>;

constexpr u32 kNop = 0xbf800000;
constexpr u32 kEndProgram = 0xbf810000;
constexpr u32 kCompare = 0xbf060100;    // s_cmp_eq_u32 s0, s1
constexpr u32 kIncrement = 0x80008100;  // s_add_u32 s0, s0, 1

u32 branch_if_scc(i64 words) { return 0xbf850000 | (static_cast<u32>(words) & 0xffff); }
u32 call(u32 pair, u32 words) { return 0xbb000000 | 2 * pair << 16 | words; }
u32 return_by(u32 pair) { return 0xbe802000 | 2 * pair; }

Words straight_line(u32 count) {
  Words code(count, kNop);
  code.push_back(kEndProgram);
  return code;
}

Words nested_loops(u32 depth) {
  Words code(depth, kIncrement);
  for (u32 head = depth; head-- > 0;) {
    code.push_back(kCompare);
    code.push_back(branch_if_scc(i64{head} - static_cast<i64>(code.size()) - 1));
  }
  code.push_back(kEndProgram);
  return code;
}

Words nested_branches(u32 depth) {
  Words code;
  for (u32 i = 0; i < depth; ++i) {
    code.insert(code.end(), {kIncrement, kCompare, branch_if_scc(4 * i64{depth - i} - 4)});
  }
  code.insert(code.end(), depth, kIncrement);
  code.push_back(kEndProgram);
  return code;
}

/// Each function calls the next `calls` times, so two calls make 2 to the `depth` once inlined.
Words nested_calls(u32 depth, u32 calls) {
  Words code;
  for (u32 level = 0; level < depth; ++level) {
    for (u32 left = calls; left > 0; --left) code.push_back(call(level + 1, left));
    code.push_back(level == 0 ? kEndProgram : return_by(level));
  }
  code.push_back(return_by(depth));
  return code;
}

/// Through a descriptor that differs between workgroups, each load has to handle every format.
Words loads_of_any_format(u32 count) {
  Words code{0xbe930310};  // s_mov_b32 s19, s16
  for (u32 i = 0; i < count; ++i) {
    code.insert(code.end(),
                {0xe00c2000, 0x80040000});  // buffer_load_format_xyzw v[0:3], v0, s[16:19], 0 idxen
  }
  code.insert(code.end(),
              {0xe0702000, 0x80000000, kEndProgram});  // buffer_store_dword v0, v0, s[0:3], 0 idxen
  return code;
}

/// Reads `constants` times 16 dwords, and then each of `images` through a T# of its own.
Words constants_then_images(u32 constants, u32 images) {
  Words code;
  for (u32 i = 0; i < constants; ++i) {
    // s_buffer_load_dwordx16 s[32:47], s[4:7], 64 * i; v_add_nc_u32 v0, s32, v0
    code.insert(code.end(), {0xf4300802, 0xfa000000 + 64 * i, 0x4a000020});
  }
  for (u32 i = 0; i < images; ++i) {
    // s_load_dwordx8 s[16:23], s[8:9], 32 * i; image_load v0, v0, s[16:23] dmask:1
    code.insert(code.end(), {0xf40c0404, 0xfa000000 + 32 * i, 0xf0000100, 0x00040000});
  }
  code.insert(code.end(), {0xe0702000, 0x80000000, kEndProgram});
  return code;
}

/// Lanes drop out `count` times, and each time the wave goes to the end if none is left.
Words early_exits(u32 count) {
  Words code;
  for (u32 left = count; left-- > 0;) {
    // v_add_nc_u32 v0, s0, v0; v_cmpx_gt_f32 v1, v0; s_cbranch_execz
    code.insert(code.end(), {0x4a000000, 0x7c280101, 0xbf880000 + 3 * left});
  }
  code.insert(code.end(), {0xe0702000, 0x80000000, kEndProgram});
  return code;
}

Result<Module> compile_words(const Words& code) {
  return analyse({.arch = Arch::Gfx1030, .code = std::as_bytes(std::span(code))})
      .and_then([](const Analysis& analysis) { return emit(analysis, analysis.default_key()); });
}

TEST(Limits, ShadersWellWithinThemCompile) {
  for (const Words& code :
       {straight_line(20000), nested_loops(5000), nested_branches(5000), nested_calls(24, 1),
        nested_calls(8, 2), constants_then_images(400, 1000), early_exits(3000)}) {
    const auto module = compile_words(code);
    EXPECT_TRUE(module) << describe(module.error());
  }
}

TEST(Limits, ShadersPastThemAreRefusedWithTheReason) {
  const std::pair<Words, const char*> cases[] = {
      {straight_line(1U << 18), "instructions"},

      {nested_calls(40, 1), "calls"},
      {nested_calls(30, 2), "inlined"},
      {loads_of_any_format(30000), "too large"},
      {constants_then_images(0, 4200), "images"},
  };
  for (const auto& [code, reason] : cases) {
    const auto module = compile_words(code);
    ASSERT_FALSE(module) << code.size() << " words";
    EXPECT_EQ(module.error().kind, ErrorKind::LimitExceeded) << describe(module.error());
    EXPECT_THAT(module.error().message, testing::HasSubstr(reason));
  }
}

TEST(Limits, AKeyOfAnotherShapeIsRefused) {
  const Words code = straight_line(1);
  const Analysis analysis = analyse({.code = std::as_bytes(std::span(code))}).value();
  EXPECT_FALSE(emit(analysis, {}));
  EXPECT_FALSE(emit(analysis, {Words(100, ~0U)}));
}

}  // namespace
}  // namespace relane
