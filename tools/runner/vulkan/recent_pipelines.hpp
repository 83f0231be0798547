// Keeps a device's latest pipelines. In a batch, jobs often differ only in their data, and a
// driver takes far longer to make a pipeline than to run it.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "runner/vulkan/handle.hpp"
#include "support/bytes.hpp"

namespace relane::runner::vulkan {

/// All that a pipeline is made from.
class PipelineKey {
 public:
  /// Items must have no pointers and no padding.
  template <typename Items>
  void add_list(const Items& items) {
    add(items.size());
    const Bytes bytes = std::as_bytes(std::span(items));
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
  }
  template <typename... Numbers>
  void add(Numbers... numbers) {
    const u64 words[] = {static_cast<u64>(numbers)...};
    const Bytes bytes = std::as_bytes(std::span(words));
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
  }
  bool operator==(const PipelineKey&) const = default;

 private:
  std::vector<std::byte> bytes_;
};

struct PipelineLayout {
  std::vector<Handle<VkDescriptorSetLayout>> sets;
  Handle<VkPipelineLayout> handle;
  PipelineKey key;
};

struct Pipeline {
  PipelineKey key;
  std::shared_ptr<const PipelineLayout> layout;
  Handle<VkPipeline> handle;
};

class RecentPipelines {
 public:
  std::shared_ptr<const Pipeline> find_or_make(PipelineKey key,
                                               std::shared_ptr<const PipelineLayout> layout,
                                               const std::function<Handle<VkPipeline>()>& make) {
    for (const auto& pipeline : pipelines_) {
      if (pipeline->key == key && pipeline->layout->key == layout->key) return pipeline;
    }
    if (pipelines_.size() == kMost) pipelines_.pop_back();
    return pipelines_.emplace_front(
        std::make_shared<Pipeline>(Pipeline{std::move(key), std::move(layout), make()}));
  }
  void forget() { pipelines_.clear(); }

 private:
  /// The passes of the longest program.
  static constexpr size_t kMost = 16;

  std::deque<std::shared_ptr<const Pipeline>> pipelines_;
};

}  // namespace relane::runner::vulkan
