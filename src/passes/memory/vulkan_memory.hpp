#pragma once

#include "passes/memory/legalise_memory.hpp"
#include "relane/host.hpp"
#include "relane/resources.hpp"

namespace relane::passes {

/// The accesses that the SPIR-V back end can make on a host.
class VulkanMemory final : public MemoryTarget {
 public:
  VulkanMemory(const Host& host, const Layout& layout)
      : features_(host.features), paged_(layout.addressing == Addressing::PageTable) {}

  AccessShape first_access(const AccessRequest& request) const override;
  bool keeps_guest_rules() const override { return true; }
  bool is_paged() const override { return paged_; }

 private:
  AccessShape buffer_access(const AccessRequest& request) const;

  FeatureSet features_;
  bool paged_;
};

}  // namespace relane::passes
