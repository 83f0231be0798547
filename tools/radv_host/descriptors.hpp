#pragma once

#include "radv_host/radv.hpp"
#include "support/bytes.hpp"

namespace relane::radv {

EntryPoints descriptor_entry_points();

/// A set as a shader reads it, up to the last descriptor that was written.
Bytes contents_of(VkDescriptorSet set);

}  // namespace relane::radv
