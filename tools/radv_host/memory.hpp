#pragma once

#include <span>

#include "interp/address_space.hpp"
#include "radv_host/radv.hpp"

namespace relane::radv {

EntryPoints memory_entry_points();

u64 address_of(VkDeviceMemory memory);
u64 address_of(VkBuffer buffer);
u64 size_of(VkBuffer buffer);

/// Loses the device unless they lie within one allocation.
std::span<std::byte> device_bytes(u64 address, u64 size);

/// A copy of every allocation, for the interpreter to run on and `copy_back` to take in again.
interp::AddressSpace copy_of_memory();
void copy_back(const interp::AddressSpace& memory);

}  // namespace relane::radv
