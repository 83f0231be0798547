// Tables of descriptors, run on a device: long ones, their ends, and entries that can't be bound.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <vector>

#include "harness/device.hpp"
#include "relane/images.hpp"
#include "resources/images/image_job.hpp"
#include "runner/run.hpp"

namespace relane::test {
namespace {

using isa::DataFormat;
using isa::NumberFormat;
using testing::HasSubstr;

constexpr u64 kHeapAddress = 0x1000'0000;
constexpr u32 kHeapBytes = 8U << 20;

const std::string kLoad = "image_load v4, v[8:9], s[0:7] dmask:0x1\n";
const std::string kSampleOutside =
    "v_mov_b32 v8, 1.25\nimage_sample_lz v4, v[8:9], s[0:7], s[8:11] dmask:0x1\n";
const std::string kPickImage = "s_load_dwordx8 s[0:7], s[24:25], s20\n";

/// The image at block n of the texels is 2 by 1, and holds 64n + 100 and the number after it.
isa::ImageDescriptor numbered_image(u64 block) {
  isa::ImageDescriptor image = plain_image(DataFormat::D32, NumberFormat::Uint);
  image.address += 256 * block;
  image.extent = {2, 1, 1};
  return image;
}

struct Heap : testing::Test {
  Heap() {
    job.map(kTexelsAddress, std::vector<std::byte>(4096));
    job.map(kTableAddress, std::vector<std::byte>(4096));
    job.map(kHeapAddress, std::vector<std::byte>(kHeapBytes));
    for (u32 i = 0; i < 1024; ++i) put(kTexelsAddress + u64{4} * i, std::array{100 + i});
  }

  template <size_t Size>
  void put(u64 address, const std::array<u32, Size>& words) {
    job.memory.store(address, std::as_bytes(std::span(words)));
  }
  void set_image(u64 offset, const isa::ImageDescriptor& image) {
    put(kHeapAddress + offset, isa::encode_image(image, Arch::Gfx700));
  }

  /// What `code` leaves in v4, or the error. It starts with the scaled index in s20, which only the
  /// shader knows, and in s[24:27] a V# for `bytes` of the heap.
  std::string run(const std::string& code, u32 index, u32 stride, u32 bytes = kHeapBytes) const {
    runner::Job compiled = job;
    compiled.add_shader(image_shader(
        fmt::format("v_mov_b32 v8, 0\nv_mov_b32 v9, 0\n"
                    "s_mov_b32 s24, {}\ns_mov_b32 s25, 0\ns_mov_b32 s26, {}\ns_mov_b32 s27, s15\n"
                    "s_add_u32 s20, s16, {}\ns_mul_i32 s20, s20, {}\n{}"
                    "buffer_store_dword v4, off, s[12:15], 0",
                    kHeapAddress, bytes, index, stride, code),
        Arch::Gfx700, numbered_image(0)));
    runner::Job interpreted = compiled;
    if (const auto ran = runner::run_on_vulkan(device(), compiled, options); !ran) {
      return describe(ran.error());
    }
    EXPECT_TRUE(runner::run_on_interpreter(interpreted));
    EXPECT_EQ(result_of(compiled), result_of(interpreted));
    return std::to_string(result_of(compiled));
  }

  static u32 result_of(const runner::Job& done) {
    u32 result = 0;
    done.memory.load(kTableAddress, std::as_writable_bytes(std::span(&result, 1)));
    return result;
  }

  runner::Job job;
  runner::RunOptions options;
};

TEST_F(Heap, AnIndexPastTheFirstWalkFindsItsImage) {
  for (const auto& [index, stride] : {std::pair{1024U, 32U}, {1500, 48}, {100'000, 64}}) {
    set_image(u64{index} * stride, numbered_image(stride / 16));
    const std::string wanted = std::to_string(100 + 4 * stride);
    EXPECT_EQ(run(kPickImage + kLoad, index, stride), wanted);
    EXPECT_EQ(run("s_buffer_load_dwordx8 s[0:7], s[24:27], s20\n" + kLoad, index, stride), wanted);
  }
}

TEST_F(Heap, AnIndexPastTheFirstWalkFindsItsSampler) {
  const std::string pick = "s_load_dwordx4 s[8:11], s[24:25], s20\n";
  put(kHeapAddress + u64{16} * 5000, isa::encode_sampler({.address = {isa::AddressMode::Clamp}}));
  EXPECT_EQ(run(pick + kSampleOutside, 5000, 16), "101");
  EXPECT_EQ(run(pick + kSampleOutside, 5001, 16), "100");
}

TEST_F(Heap, PastItsBufferASamplerIsAllZeroesAndStillSamples) {
  put(kHeapAddress, isa::encode_sampler({.address = {isa::AddressMode::Clamp}}));
  const std::string code = "s_buffer_load_dwordx4 s[8:11], s[24:27], s20\n" + kSampleOutside;
  EXPECT_EQ(run(code, 0, 16, 16), "101");
  EXPECT_EQ(run(code, 70'000'000, 16, 16), "100");
}

TEST_F(Heap, AnIndexIntoUnmappedMemoryPicksANullImage) {
  EXPECT_EQ(run(kPickImage + kLoad, 70'000'000, 32), "0");
}

TEST_F(Heap, AnEntryThatCannotBeBoundMattersOnlyIfItIsPicked) {
  isa::ImageDescriptor samples = numbered_image(1);
  samples.type = isa::ImageType::D2Msaa;
  samples.samples = 4;
  isa::ImageDescriptor odd_format = numbered_image(2);
  odd_format.format.number = static_cast<NumberFormat>(11);
  set_image(0, numbered_image(3));
  set_image(32, samples);
  set_image(64, odd_format);
  set_image(96, numbered_image(0x1'0000));
  EXPECT_EQ(run(kPickImage + kSampleOutside, 0, 32), "292");
  EXPECT_THAT(run(kPickImage + kSampleOutside, 1, 32), HasSubstr("(0x1001) is of a kind"));
  EXPECT_THAT(run(kPickImage + kSampleOutside, 2, 32), HasSubstr("(0x1002) is of a kind"));
  EXPECT_THAT(run(kPickImage + kSampleOutside, 3, 32),
              HasSubstr("lacks the descriptor that starts 0x11000"));
}

TEST_F(Heap, ATableHoldsAnyNumberOfKinds) {
  constexpr std::array kTypes{isa::ImageType::D1, isa::ImageType::D2, isa::ImageType::D3,
                              isa::ImageType::D1Array, isa::ImageType::D2Array};
  for (u32 i = 0; i < 9; ++i) {
    isa::ImageDescriptor image = numbered_image(i);
    image.type = kTypes[i / 2];
    if (i % 2 != 0) image.format.number = NumberFormat::Sint;
    set_image(u64{32} * i, image);
  }
  const std::string code = "s_buffer_load_dwordx8 s[0:7], s[24:27], s20\n" + kLoad;
  EXPECT_EQ(run(code, 7, 32, 9 * 32), "548");
  EXPECT_EQ(run(code, 8, 32, 9 * 32), "612");
}

TEST_F(Heap, ADescriptorMayDependOnTwoValues) {
  set_image(0, numbered_image(1));
  const std::string code =
      "s_load_dwordx8 s[0:7], s[24:25], s20\ns_waitcnt lgkmcnt(0)\n"
      "v_readfirstlane_b32 s21, v0\ns_xor_b32 s21, s21, s17\n"
      "s_add_u32 s21, s21, 3\ns_add_u32 s0, s0, s21\n";
  EXPECT_EQ(run(code + kLoad, 0, 32), "356");
}

TEST_F(Heap, ADescriptorMayBeCarriedRoundALoop) {
  // Each texel says how many blocks further on the next image is.
  for (const auto& [block, step] : {std::pair{0U, 2U}, {2, 5}, {7, 1}})
    put(kTexelsAddress + u64{256} * block, std::array{step});
  const std::string code =
      "s_mov_b32 s22, 4\n1:\n" + kLoad +
      "s_waitcnt vmcnt(0)\nv_readfirstlane_b32 s21, v4\ns_add_u32 s0, s0, s21\n"
      "s_sub_u32 s22, s22, 1\ns_cmp_lg_u32 s22, 0\ns_cbranch_scc1 1b\n";
  EXPECT_EQ(run(code, 0, 32), "612");
}

TEST_F(Heap, ADescriptorMayBeWrittenByTheShader) {
  set_image(0, numbered_image(1));
  const std::string code = fmt::format(
      "v_mov_b32 v5, {}\nbuffer_store_dword v5, off, s[24:27], 0 glc\ns_waitcnt vmcnt(0)\n"
      "s_dcache_inv\ns_buffer_load_dwordx8 s[0:7], s[24:27], s20\ns_waitcnt lgkmcnt(0)\n",
      numbered_image(6).address >> 8);
  EXPECT_EQ(run(code + kLoad, 0, 32), "484");
}

TEST_F(Heap, ADescriptorMayLieInMemoryThatTheGpuOwns) {
  set_image(0, numbered_image(2));
  set_image(96, numbered_image(4));
  options.compile.gpu_owned = {{kHeapAddress, kHeapBytes}};
  EXPECT_EQ(run("s_load_dwordx8 s[0:7], s[24:25], 0\n" + kLoad, 0, 32), "228");
  EXPECT_EQ(run(kPickImage + kLoad, 3, 32), "356");
}

TEST_F(Heap, ADescriptorSurvivesASpillToLanes) {
  std::string code;
  for (u32 i = 0; i < 8; ++i)
    code += fmt::format("v_writelane_b32 v20, s{0}, {0}\ns_mov_b32 s{0}, 0\n", i);
  for (u32 i = 0; i < 8; ++i) code += fmt::format("v_readlane_b32 s{0}, v20, {0}\n", i);
  EXPECT_EQ(run(code + kLoad, 0, 32), "100");
  const std::string keep = "buffer_store_dword v4, off, s[12:15], 0";
  EXPECT_TRUE(module_of(image_shader(code + kLoad + keep, Arch::Gfx700), job.memory)) << "no heap";
}

TEST_F(Heap, ASamplerSurvivesBitsInItsReservedField) {
  const std::string code =
      "s_quadmask_b64 s[22:23], exec\nv_readfirstlane_b32 s23, v0\ns_add_u32 s22, s22, s23\n"
      "s_and_b32 s22, s22, 0xffff\ns_lshl_b32 s22, s22, 12\ns_or_b32 s11, s11, s22\n" +
      kSampleOutside;
  EXPECT_EQ(run(code, 0, 32), "100");
  const std::string keep = "buffer_store_dword v4, off, s[12:15], 0";
  const Module module = module_of(image_shader(code + keep, Arch::Gfx700), job.memory).value();
  EXPECT_EQ(std::ranges::count(module.bindings, BindingKind::DescriptorMap, &Binding::kind), 0);
}

TEST_F(Heap, AHundredThousandImagesTakeOneModule) {
  constexpr u32 kImages = 100'000;
  const std::string keep = "buffer_store_dword v4, off, s[12:15], 0";
  const runner::GuestShader shader =
      image_shader("s_lshl_b32 s20, s16, 5\ns_load_dwordx8 s[0:7], s[12:13], s20\n" + kLoad + keep,
                   Arch::Gfx700);
  const Analysis analysis = analyse(shader.shader()).value();
  Resolution resolution(analysis, {});
  DescriptorHeap heap(kImages);
  const auto key_with = [&](u32 count) {
    for (u32 i = 0; i < count; ++i)
      EXPECT_TRUE(heap.add_image(isa::encode_image(numbered_image(i), Arch::Gfx700)));
    resolve({.user_data = shader.user_data}, job.memory, heap, resolution);
    return resolution.key();
  };
  const VariantKey first = key_with(1);
  EXPECT_EQ(key_with(kImages), first);
  const Module module = emit(analysis, first).value();
  const auto images = std::ranges::find(module.bindings, BindingKind::SampledImage, &Binding::kind);
  ASSERT_GE(images->count, kImages);
  for (u32 i = 0; i < kImages; i += 997)
    EXPECT_EQ(describe_image(resolution, *images, i).address, numbered_image(i).address);

  heap.clear();
  EXPECT_EQ(heap.add_image(isa::encode_image(numbered_image(7), Arch::Gfx700)), true);
  EXPECT_EQ(heap.add_image(isa::encode_image(numbered_image(7), Arch::Gfx700)), false);
  EXPECT_EQ(key_with(0), first);
  EXPECT_EQ(describe_image(resolution, *images, 0).address, numbered_image(7).address);
}

TEST_F(Heap, ALoadThroughATableSeesAStoreThroughAnotherDescriptor) {
  set_image(64, numbered_image(0));
  const std::string store = "v_mov_b32 v5, 9\nimage_store v5, v[8:9], s[0:7] dmask:0x1 unorm\n";
  EXPECT_EQ(run(store + kPickImage + kLoad, 2, 32), "9");

  const runner::GuestShader shader = image_shader(
      store + fmt::format("s_mov_b64 s[24:25], {}\ns_lshl_b32 s20, s16, 5\n", kHeapAddress) +
          kPickImage + kLoad + "buffer_store_dword v4, off, s[12:15], 0",
      Arch::Gfx700, numbered_image(0));
  const Module module = module_of(shader, job.memory).value();
  EXPECT_EQ(std::ranges::count(module.bindings, BindingKind::SampledImage, &Binding::kind), 0);
}

}  // namespace
}  // namespace relane::test
