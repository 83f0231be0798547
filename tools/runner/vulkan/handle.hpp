#pragma once

#include <vulkan/vulkan_core.h>

#include <string_view>
#include <utility>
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

/// Owns an object of a device: `Handle<VkSampler>(device, vkCreateSampler, vkDestroySampler,
/// info)`.
template <typename Object>
class Handle {
 public:
  using Destroy = void(VKAPI_PTR*)(VkDevice, Object, const VkAllocationCallbacks*);

  Handle() = default;
  Handle(VkDevice device, Object object, Destroy destroy)
      : device_(device), object_(object), destroy_(destroy) {}
  template <typename Create, typename Info>
  Handle(VkDevice device, Create create, Destroy destroy, const Info& info)
      : device_(device), destroy_(destroy) {
    check(create(device, &info, nullptr, &object_), "create an object");
  }
  Handle(Handle&& other) noexcept { *this = std::move(other); }
  Handle& operator=(Handle&& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(object_, other.object_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~Handle() {
    if (object_ != VK_NULL_HANDLE) destroy_(device_, object_, nullptr);
  }

  operator Object() const { return object_; }
  const Object* address() const { return &object_; }

 private:
  VkDevice device_ = VK_NULL_HANDLE;
  Object object_ = VK_NULL_HANDLE;
  Destroy destroy_ = nullptr;
};

}  // namespace relane::runner::vulkan
