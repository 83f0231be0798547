// Replaces the program's operator new, so only one of its files may include this.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <new>

namespace relane::bench {
inline std::uint64_t allocations = 0;
}

// NOLINTBEGIN(misc-definitions-in-headers)
[[gnu::noinline]] void* operator new(std::size_t size) {
  ++relane::bench::allocations;
  void* const block = std::malloc(size);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}
[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t) noexcept { operator delete(block); }
// NOLINTEND(misc-definitions-in-headers)
