// Written out word by word, so that the tests of multisampled images don't load their inputs with
// the compiler that they test.
#include <spirv/unified1/spirv.hpp>

#include "runner/vulkan/image.hpp"

namespace relane::runner::vulkan {

std::vector<u32> sample_copy_shader(u32 samples, bool to_planes) {
  // clang-format off
  enum Id : u32 {
    kMain = 1, kVoid, kFunction, kUint, kUint3, kUint4, kInputPointer, kGroup, kSampleCount,
    kSamplesType, kSamplesPointer, kSamples, kPlanesType, kPlanesPointer, kPlanes,
    kEntry, kPlanePlace, kPlane, kLayer, kSample, kSamplePlace, kSamplesImage, kPlanesImage, kTexel,
    kBound,
  };
  // clang-format on
  using namespace spv;
  constexpr u32 kMainName = 0x6e69616d, kSampled = 1, kStorage = 2;
  std::vector<u32> words{MagicNumber, 0x10000, 0, kBound, 0};
  const auto op = [&](Op opcode, auto... operands) {
    words.insert(words.end(), {u32{sizeof...(operands) + 1} << 16 | static_cast<u32>(opcode),
                               static_cast<u32>(operands)...});
  };

  for (const Capability capability : {CapabilityShader, CapabilityStorageImageWriteWithoutFormat,
                                      CapabilityStorageImageMultisample, CapabilityImageMSArray}) {
    op(OpCapability, capability);
  }
  op(OpMemoryModel, AddressingModelLogical, MemoryModelGLSL450);
  op(OpEntryPoint, ExecutionModelGLCompute, kMain, kMainName, 0, kGroup);
  op(OpExecutionMode, kMain, ExecutionModeLocalSize, 1, 1, 1);
  op(OpDecorate, kGroup, DecorationBuiltIn, BuiltInWorkgroupId);
  for (const Id image : {kSamples, kPlanes}) {
    op(OpDecorate, image, DecorationDescriptorSet, 0);
    op(OpDecorate, image, DecorationBinding, image == kPlanes);
  }
  op(OpDecorate, to_planes ? kPlanes : kSamples, DecorationNonReadable);

  op(OpTypeVoid, kVoid);
  op(OpTypeFunction, kFunction, kVoid);
  op(OpTypeInt, kUint, 32, 0);
  op(OpTypeVector, kUint3, kUint, 3);
  op(OpTypeVector, kUint4, kUint, 4);
  op(OpTypePointer, kInputPointer, StorageClassInput, kUint3);
  op(OpVariable, kInputPointer, kGroup, StorageClassInput);
  op(OpConstant, kUint, kSampleCount, samples);
  const auto declare = [&](Id type, Id pointer, Id variable, bool multisampled, bool written) {
    op(OpTypeImage, type, kUint, Dim2D, 0, 1, multisampled, written ? kStorage : kSampled,
       ImageFormatUnknown);
    op(OpTypePointer, pointer, StorageClassUniformConstant, type);
    op(OpVariable, pointer, variable, StorageClassUniformConstant);
  };
  declare(kSamplesType, kSamplesPointer, kSamples, true, !to_planes);
  declare(kPlanesType, kPlanesPointer, kPlanes, false, to_planes);

  op(OpFunction, kVoid, kMain, FunctionControlMaskNone, kFunction);
  op(OpLabel, kEntry);
  op(OpLoad, kUint3, kPlanePlace, kGroup);
  op(OpCompositeExtract, kUint, kPlane, kPlanePlace, 2);
  op(OpUDiv, kUint, kLayer, kPlane, kSampleCount);
  op(OpUMod, kUint, kSample, kPlane, kSampleCount);
  op(OpCompositeInsert, kUint3, kSamplePlace, kLayer, kPlanePlace, 2);
  op(OpLoad, kSamplesType, kSamplesImage, kSamples);
  op(OpLoad, kPlanesType, kPlanesImage, kPlanes);
  if (to_planes) {
    op(OpImageFetch, kUint4, kTexel, kSamplesImage, kSamplePlace, ImageOperandsSampleMask, kSample);
    op(OpImageWrite, kPlanesImage, kPlanePlace, kTexel);
  } else {
    op(OpImageFetch, kUint4, kTexel, kPlanesImage, kPlanePlace);
    op(OpImageWrite, kSamplesImage, kSamplePlace, kTexel, ImageOperandsSampleMask, kSample);
  }
  op(OpReturn);
  op(OpFunctionEnd);
  return words;
}

}  // namespace relane::runner::vulkan
