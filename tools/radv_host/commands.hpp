#pragma once

#include "radv_host/radv.hpp"

namespace relane::radv {

EntryPoints command_entry_points();

/// Stands for every other vkCmd function, so that none is dropped unnoticed.
void record_unknown_command(VkCommandBuffer commands);

}  // namespace relane::radv
