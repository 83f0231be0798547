#include "runner/vulkan/handle.hpp"

#include "runner/failure.hpp"

namespace relane::runner::vulkan {

void check(VkResult result, std::string_view action) {
  const auto give_up_because = [&](ErrorKind kind, std::string_view cause) {
    give_up(kind, "Vulkan failed to {}: {} (VkResult {})", action, cause, static_cast<int>(result));
  };
  switch (result) {
    case VK_SUCCESS: return;
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
      return give_up_because(ErrorKind::LimitExceeded, "out of memory");
    case VK_ERROR_INCOMPATIBLE_DRIVER:
      return give_up_because(ErrorKind::MissingFeature,
                             "no driver is installed; mesa-vulkan-drivers has one for any CPU");
    case VK_ERROR_LAYER_NOT_PRESENT:
      return give_up_because(ErrorKind::MissingFeature, "the validation layers are not installed");
    case VK_ERROR_FEATURE_NOT_PRESENT:
    case VK_ERROR_FORMAT_NOT_SUPPORTED:
      return give_up_because(ErrorKind::MissingFeature, "the device does not support it");
    case VK_ERROR_DEVICE_LOST: return give_up_because(ErrorKind::Internal, "the device was lost");
    default: return give_up_because(ErrorKind::Internal, "the driver reported an error");
  }
}

}  // namespace relane::runner::vulkan
