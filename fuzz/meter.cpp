#include "meter.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace relane::fuzz {
namespace {

constinit thread_local i64 heap_in_use = 0;
constinit thread_local i64 heap_peak = 0;

}  // namespace

Meter::Meter() : first_load_(loads) { heap_in_use = heap_peak = 0; }

void Meter::allocate(i64 bytes) {
  heap_in_use += bytes;
  heap_peak = std::max(heap_peak, heap_in_use);
}

Cost Meter::read() const { return {loads - first_load_, static_cast<u64>(heap_peak)}; }

std::string Meter::excess(Cost fixed, Cost each, u64 bytes) const {
  // However large the input: some seconds, and a gigabyte.
  constexpr Cost kMost{u64{1} << 32, u64{1} << 30};
  const Cost spent = read();
  if (spent.work > std::min(fixed.work + each.work * bytes, kMost.work)) {
    return fmt::format("{} loads for {} bytes", spent.work, bytes);
  }
  if (spent.heap_bytes > std::min(fixed.heap_bytes + each.heap_bytes * bytes, kMost.heap_bytes)) {
    return fmt::format("{} bytes of heap for {} bytes", spent.heap_bytes, bytes);
  }
  return {};
}

}  // namespace relane::fuzz
