#pragma once

#include <vulkan/vulkan_core.h>

#include <memory>
#include <string_view>
#include <type_traits>
#include <vector>

#include "support/bits.hpp"

namespace relane::runner::vulkan {

/// Throws a Failure unless `result` is a success. `action` completes "Vulkan failed to ...".
void check(VkResult result, std::string_view action);

/// Everything that a count-then-fill query lists.
template <typename Item, typename Query, typename... Owners>
std::vector<Item> enumerate(Query query, Owners... owners) {
  u32 count = 0;
  query(owners..., &count, nullptr);
  std::vector<Item> items(count);
  query(owners..., &count, items.data());
  items.resize(count);
  return items;
}

/// Owns an object of a device, and converts to its raw handle. Vulkan-Hpp's handles would put that
/// header, which takes seconds to compile, into every file that names a Device.
template <typename Object>
class Handle {
 public:
  using Destroy = void(VKAPI_PTR*)(VkDevice, Object, const VkAllocationCallbacks*);

  Handle() = default;
  Handle(VkDevice device, Object object, Destroy destroy) : object_(object, {device, destroy}) {}
  /// As in `Handle<VkSampler>(device, vkCreateSampler, vkDestroySampler, info)`.
  template <typename Create, typename Info>
  Handle(VkDevice device, Create create, Destroy destroy, const Info& info) {
    Object object = VK_NULL_HANDLE;
    check(create(device, &info, nullptr, &object), "create an object");
    *this = {device, object, destroy};
  }

  operator Object() const { return object_.get(); }

 private:
  struct Deleter {
    VkDevice device;
    Destroy destroy;
    void operator()(Object object) const { destroy(device, object, nullptr); }
  };

  std::unique_ptr<std::remove_pointer_t<Object>, Deleter> object_;
};

}  // namespace relane::runner::vulkan
