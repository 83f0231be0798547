#include "interp/batch.hpp"

#include <algorithm>
#include <utility>

namespace relane::interp {

u32 Batcher::thread_of(const VertexThread& vertex) const {
  const std::vector<VertexThread>& threads = batch_.vertices;
  const auto found = limits_.shares_vertices
                         ? std::ranges::find(threads, vertex.identity, &VertexThread::identity)
                         : threads.end();
  return static_cast<u32>(found - threads.begin());
}

bool Batcher::has_room(const InputPrimitive& primitive, u32 threads) const {
  size_t vertices = batch_.vertices.size();
  for (u32 corner = 0; corner < primitive.corners; ++corner) {
    if (thread_of(primitive.vertices[corner]) == batch_.vertices.size()) ++vertices;
  }
  return vertices <= limits_.vertices && primitives_ < limits_.primitives &&
         batch_.primitives.size() + threads <= limits_.primitive_threads;
}

Result<void> Batcher::add(const InputPrimitive& primitive) {
  PrimitiveThread thread{.id = primitive.id};
  while (thread.invocation < limits_.invocations) {
    const u32 count = std::min(limits_.invocations - thread.invocation, limits_.primitive_threads);
    if (!has_room(primitive, count)) {
      if (auto flushed = flush(); !flushed) return flushed;
    }
    for (u32 corner = 0; corner < primitive.corners; ++corner) {
      thread.corners[corner] = thread_of(primitive.vertices[corner]);
      if (thread.corners[corner] == batch_.vertices.size())
        batch_.vertices.push_back(primitive.vertices[corner]);
    }
    for (u32 taken = 0; taken < count; ++taken, ++thread.invocation)
      batch_.primitives.push_back(thread);
    ++primitives_;
  }
  return {};
}

Result<void> Batcher::flush() {
  if (std::exchange(primitives_, 0) == 0) return {};
  return consume_(std::exchange(batch_, {}));
}

}  // namespace relane::interp
