// The C API's calls for indirect commands.
#include <cstddef>

#include "embedding/c_structs.hpp"
#include "relane/indirect.hpp"

// GCC would not export these from within a namespace.
using namespace relane;
using namespace relane::embedding;

relane_register relane_indirect_register(const relane_draw* command) {
  const auto [address, value] = indirect_register(from_c(command));
  return {static_cast<u32>(address), value};
}
relane_range relane_arguments_of(bool is_dispatch, const relane_draw* command) {
  const auto [address, size] =
      arguments_of(is_dispatch ? CommandKind::Dispatch : CommandKind::Draw, from_c(command));
  return {address, size};
}
uint32_t relane_read_arguments(bool is_dispatch, const relane_memory* memory,
                               relane_draw* command) {
  Draw draw = from_c(command);
  if (draw.indirect_address == 0) return static_cast<u32>(ReadStatus::Ok);
  constexpr size_t kEndOfResults = offsetof(relane_draw, start_instance) + sizeof(u32);
  if (command->struct_size < kEndOfResults) return static_cast<u32>(ReadStatus::Unmapped);
  const ReadStatus status = read_arguments(is_dispatch ? CommandKind::Dispatch : CommandKind::Draw,
                                           MemoryFromC(memory), draw);
  std::ranges::copy(draw.dimensions, command->dimensions);
  command->count = draw.count;
  command->instances = draw.instances;
  command->first_index = draw.first_index;
  command->first_vertex = draw.first_vertex;
  command->start_instance = draw.start_instance;
  return static_cast<u32>(status);
}
