// What a caller gets who says nothing, and what each approximation changes.
#include <gmock/gmock.h>

#include <algorithm>

#include "pipeline/compiled.hpp"
#include "relane/relane.h"

namespace relane::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr Feature kBehaviours[] = {
    Feature::FusedMultiplyAdd,   Feature::OrderedMinMax,    Feature::ExactDivide,
    Feature::RobustBuffers,      Feature::RobustImages,     Feature::LoopResults,
    Feature::SubgroupBarriers,   Feature::GuardedLoads,     Feature::UnboundedLoops,
    Feature::FlushesDenormals32, Feature::KeepsDenormals32, Feature::KeepsDenormals64,
    Feature::IeeeFunctions32,    Feature::IeeeFunctions64,  Feature::KeepsDenormals16,
    Feature::InOrderMemory,      Feature::TruncatesColors};

bool binds(const Module& module, BindingKind kind) {
  return std::ranges::count(module.bindings, kind, &Binding::kind) != 0;
}

TEST(Defaults, ClaimNothingThatVulkanCannotCheck) {
  relane_target target;
  relane_target_init(&target, sizeof target);
  for (const Feature feature : kBehaviours) {
    const std::string name(feature_name(feature));
    EXPECT_FALSE(Host{}.features.has(feature)) << name;
    EXPECT_EQ(target.features & relane_feature(name.c_str()), 0U) << name;
  }
  EXPECT_EQ(Host{}.buffer_offset_alignment, 256U);
  EXPECT_EQ(target.buffer_offset_alignment, 256U);
  EXPECT_EQ(target.addressing, u32{RELANE_ADDRESSING_PAGE_TABLE});
}

TEST(Defaults, PointersGoThroughThePageTable) {
  const Source source{"flat_store_dword v[0:1], v0"};
  const Module paged = module_of(source).value();
  EXPECT_TRUE(binds(paged, BindingKind::PageTable) && binds(paged, BindingKind::Faults));
  EXPECT_THAT(module_of(source, {.layout = {.addressing = Addressing::Direct}})->bindings,
              IsEmpty());
}

TEST(Defaults, OnlyAModuleThatCanFaultHasTheBuffer) {
  EXPECT_FALSE(binds(module_of({between_load_and_store("")}).value(), BindingKind::Faults));
  const Source loop{between_load_and_store(
      "again: v_mul_u32_u24 v1, v1, v2\ns_sub_u32 s8, s8, 1\ns_cbranch_scc0 again")};
  EXPECT_TRUE(binds(module_of(loop).value(), BindingKind::Faults));
  EXPECT_FALSE(
      binds(module_of(loop, host_with({Feature::UnboundedLoops})).value(), BindingKind::Faults));
}

TEST(Defaults, AWholeWaveChecksItsSubgroupUnlessTheHostKeepsItWhole) {
  const Source source{between_load_and_store("v_readfirstlane_b32 s20, v1\nv_mov_b32 v1, s20")};
  EXPECT_THAT(spirv_of(source), HasSubstr("OpGroupNonUniformBallotBitCount"));
  for (const Feature feature : {Feature::Reconvergence, Feature::ConvergedSubgroups}) {
    const Module module = module_of(source, host_with({feature})).value();
    EXPECT_TRUE(module.features.has(feature));
    EXPECT_FALSE(binds(module, BindingKind::Faults));
  }
}

TEST(Features, AModuleListsTheBehaviourThatItReliesOn) {
  const Source source{between_load_and_store(
      "again: v_fma_f32 v1, v1, v2, v2\nv_min_f32 v1, v1, v2\nv_log_f32 v1, v1\ns_sub_u32 s8, "
      "s8, 1\ns_cbranch_scc0 again")};
  const auto relied_on = {Feature::FusedMultiplyAdd, Feature::OrderedMinMax,
                          Feature::RobustBuffers,    Feature::LoopResults,
                          Feature::UnboundedLoops,   Feature::FlushesDenormals32,
                          Feature::IeeeFunctions32};
  const Module module = module_of({source.text, Arch::Gfx1030}, host_with(relied_on)).value();
  for (const Feature feature : relied_on)
    EXPECT_TRUE(module.features.has(feature)) << feature_name(feature);
  EXPECT_FALSE(module.features.has(Feature::FragmentStores));
}

TEST(Features, NoModeStopsAHostThatFlushesUnasked) {
  const std::string text = between_load_and_store("v_mul_f32 v1, v1, v2\nv_cvt_f16_f32 v1, v1");
  EmitOptions options =
      host_with({Feature::FlushesDenormals32, Feature::DenormPreserve16, Feature::RoundToEven16});
  EXPECT_THAT(spirv_of({text}, options), Not(HasSubstr("DenormPreserve")));
  options.host.features.add(Feature::KeepsDenormals16);
  const std::string spirv = spirv_of({text}, options);
  EXPECT_THAT(spirv, HasSubstr("RoundingModeRTE 16"));
  EXPECT_THAT(spirv, Not(HasSubstr("RoundingModeRTE 32")));
  EXPECT_THAT(spirv, Not(HasSubstr("DenormPreserve")));
}

TEST(Features, APixelShaderThatStoresSaysSo) {
  const auto code = assemble(
      "v_mov_b32 v2, 1\nbuffer_store_dword v2, off, s[0:3], 0\nexp null off, off, off, off done "
      "vm\ns_endpgm",
      Arch::Gfx700);
  const Analysis analysis = analyse({.stage = Stage::Pixel, .code = code}).value();
  EXPECT_TRUE(emit(analysis, analysis.default_key())->features.has(Feature::FragmentStores));
  EmitOptions options;
  options.host.features.remove(Feature::FragmentStores);
  EXPECT_EQ(emit(analysis, analysis.default_key(), options).error().kind,
            ErrorKind::MissingFeature);
}

TEST(Features, FloatModesAreAlikeForWidthsThatADeviceMayTie) {
  const std::string text = spirv_of(
      {between_load_and_store("v_cvt_f16_f32 v1, v1")},
      host_with({Feature::DenormPreserve16, Feature::DenormPreserve64, Feature::RoundToEven16}));
  for (const char* mode : {"DenormPreserve 16", "DenormPreserve 64", "RoundingModeRTE 16",
                           "RoundingModeRTE 32", "RoundingModeRTE 64"}) {
    EXPECT_THAT(text, HasSubstr(mode));
  }
}

TEST(Workgroups, OneThatIsTooDeepIsLaidAlongX) {
  const Source source{.text = "buffer_store_dword v2, v2, s[0:3], 0 offen",
                      .workgroup_size = {1, 1, 128}};
  EXPECT_THAT(module_of(source)->workgroup_size, ElementsAre(128, 1, 1));
  EXPECT_THAT(module_of(source, {.host = {.max_workgroup_size = {128, 128, 128}}})->workgroup_size,
              ElementsAre(1, 1, 128));
}

TEST(Approximations, AMultiplyAddFusesOnlyIfThatIsAllowed) {
  const Source source{between_load_and_store("v_mad_f32 v1, v1, v2, v2")};
  EmitOptions options = host_with({Feature::FlushesDenormals32});
  EXPECT_THAT(spirv_of(source, options), Not(HasSubstr("Fma")));
  EXPECT_THAT(module_of(source, options)->approximations, IsEmpty());
  options.allowed_approximations = {"fused-mad", "host-denormals"};
  EXPECT_THAT(spirv_of(source, options), HasSubstr("Fma"));
  EXPECT_THAT(module_of(source, options)->approximations, ElementsAre("fused-mad"));
}

TEST(Approximations, HostDenormalsLeavesThePlainOperation) {
  for (const u32 mode : {0xc0U, 0xf0U}) {
    const Source source{.text = between_load_and_store("v_mul_f32 v1, v1, v2"), .float_mode = mode};
    EmitOptions options = host_with({Feature::RobustBuffers});
    EXPECT_THAT(spirv_of(source, options), HasSubstr("OpSelect"));
    options.allowed_approximations = {"host-denormals"};
    EXPECT_THAT(spirv_of(source, options), Not(HasSubstr("OpSelect")));
    EXPECT_THAT(module_of(source, options)->approximations, ElementsAre("host-denormals"));
  }
}

TEST(Approximations, AnUnknownNameIsAnError) {
  const Error error = module_of({""}, {.allowed_approximations = {"fast-math"}}).error();
  EXPECT_EQ(error.kind, ErrorKind::InvalidInput);
  EXPECT_THAT(error.message, HasSubstr("fast-math"));
}

TEST(Approximations, AnErrorNamesTheOneThatWouldAllowIt) {
  const Source source{between_load_and_store("s_getreg_b32 s9, hwreg(3)\nv_mov_b32 v1, s9")};
  EmitOptions options;
  const auto refused = module_of(source, options);
  ASSERT_FALSE(refused);
  EXPECT_THAT(describe(refused.error()), HasSubstr("zero-registers"));
  options.allowed_approximations = {refused.error().approximation};
  EXPECT_THAT(module_of(source, options)->approximations, ElementsAre("zero-registers"));
}

TEST(Approximations, WithoutSpecialFloatsArithmeticIsInIntegersUnlessTheHostsIsAllowed) {
  const Source source{between_load_and_store("v_add_f32 v1, v1, v2")};
  EmitOptions options;
  options.host.features.remove(Feature::PreserveSpecialFloats);
  EXPECT_THAT(spirv_of(source, options), testing::Not(HasSubstr("OpFAdd")));
  options.allowed_approximations = {"host-special-floats"};
  EXPECT_THAT(spirv_of(source, options), HasSubstr("OpFAdd"));
  EXPECT_THAT(module_of(source, options)->approximations, ElementsAre("host-special-floats"));
}

TEST(Denormals, AreFlushedByHandOnlyWhereTheyCouldBeSeen) {
  const auto flushes_by_hand = [](const std::string& body, Feature behaviour) {
    const EmitOptions options =
        host_with({Feature::RobustBuffers, Feature::IeeeFunctions32, behaviour});
    return spirv_of({between_load_and_store(body)}, options).find("OpSelect") != std::string::npos;
  };
  EXPECT_FALSE(
      flushes_by_hand("v_mul_f32 v1, v1, v2\nv_sqrt_f32 v1, v1", Feature::FlushesDenormals32));
  EXPECT_TRUE(flushes_by_hand("v_ceil_f32 v1, v1", Feature::FlushesDenormals32));
  EXPECT_TRUE(flushes_by_hand("v_mul_f32 v1, 1.0, v1", Feature::FlushesDenormals32));
  EXPECT_TRUE(flushes_by_hand("v_add_f32 v1, v1, v2", Feature::KeepsDenormals32));
  EXPECT_FALSE(flushes_by_hand("v_add_f32 v1, 0.5, v1", Feature::KeepsDenormals32));
  EXPECT_FALSE(flushes_by_hand("v_mul_f32 v1, v1, v2\nv_trunc_f32 v1, v1\nv_floor_f32 v1, v1",
                               Feature::FlushesDenormals32));
}

TEST(Denormals, TheHostsControlIsUsed) {
  const std::string add = between_load_and_store("v_add_f32 v1, v1, v2");
  const EmitOptions options = host_with({Feature::DenormFlush32, Feature::DenormPreserve32});
  EXPECT_THAT(spirv_of({add}, options), HasSubstr("DenormFlushToZero 32"));
  EXPECT_THAT(spirv_of({.text = add, .float_mode = 0xf0}, options), HasSubstr("DenormPreserve 32"));
}

}  // namespace
}  // namespace relane::test
