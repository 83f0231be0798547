#include "isa/launch/launch.hpp"

#include <gmock/gmock.h>

namespace relane::isa {
namespace {

constexpr std::array<std::byte, 8> kSomeCode{};

TEST(Launch, WithoutRegistersGroupIdsFollowTheUserSgprs) {
  const Launch launch = describe_launch({.code = kSomeCode, .user_sgpr_count = 4}).value();
  EXPECT_THAT(launch.group_id_sgpr, testing::ElementsAre(4, 5, 6));
  EXPECT_FALSE(launch.group_size_sgpr || launch.scratch_offset_sgpr);
  EXPECT_EQ(launch.thread_id_vgprs, 3U);
  EXPECT_TRUE(launch.mode.dx10_clamp() && launch.mode.keeps_input_denormals16_64());
  EXPECT_FALSE(launch.mode.ieee() || launch.mode.keeps_input_denormals32());
}

TEST(Launch, PacksTheSystemValuesThatRsrc2Enables) {
  // Scratch, 6 user SGPRs, group x and z, TG_SIZE, thread x and y, 3 LDS granules.
  const RegisterValue registers[] = {{Register::ComputePgmRsrc1, 0x008f0000},
                                     {Register::ComputePgmRsrc2, 0x00018e8d}};
  const Launch launch = describe_launch({.code = kSomeCode, .registers = registers}).value();
  EXPECT_EQ(launch.user_sgpr_count, 6U);
  EXPECT_THAT(launch.group_id_sgpr, testing::ElementsAre(6, std::nullopt, 7));
  EXPECT_EQ(launch.group_size_sgpr, 8);
  EXPECT_EQ(launch.scratch_offset_sgpr, 9);
  EXPECT_EQ(launch.thread_id_vgprs, 2U);
  EXPECT_EQ(launch.lds_bytes, 1536U);
  EXPECT_TRUE(launch.mode.ieee() && launch.mode.keeps_output_denormals32());
  EXPECT_FALSE(launch.mode.dx10_clamp());
}

TEST(Launch, RefusesStateThatNoHardwareHas) {
  const std::pair<Shader, const char*> cases[] = {
      {{}, "no code"},
      {{.arch = Arch{9}, .code = kSomeCode}, "unknown architecture"},
      {{.wave_size = 32, .code = kSomeCode}, "gfx700 has no wave size of 32"},
      {{.code = kSomeCode, .entry = 8}, "entry"},
      {{.code = kSomeCode, .entry = 2}, "entry"},
      {{.code = kSomeCode, .user_sgpr_count = 300}, "user SGPRs"},
      {{.code = kSomeCode, .workgroup_size = {0, 1, 1}}, "workgroup"},
      {{.code = kSomeCode, .workgroup_size = {65536, 65536, 1}}, "workgroup"},
      {{.code = kSomeCode, .lds_bytes = 65540}, "LDS"},
      {{.code = kSomeCode, .scratch_bytes = 1U << 30}, "scratch"},
  };
  for (const auto& [shader, message] : cases) {
    const auto launch = describe_launch(shader);
    ASSERT_FALSE(launch) << message;
    EXPECT_THAT(launch.error().message, testing::HasSubstr(message));
  }
}

}  // namespace
}  // namespace relane::isa
