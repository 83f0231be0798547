#include "relane/indirect.hpp"

#include "support/bits.hpp"

namespace relane {

BufferRange arguments_of(CommandKind kind, const Draw& command) noexcept {
  if (command.indirect_address == 0) return {};
  const u64 dwords = kind == CommandKind::Dispatch ? 3 : 4 + u64{command.index_bytes != 0};
  return {command.indirect_address, dwords * sizeof(u32)};
}

ReadStatus read_arguments(CommandKind kind, const GuestMemory& memory, Draw& command) noexcept {
  const auto [address, size] = arguments_of(kind, command);
  if (size == 0) return ReadStatus::Ok;
  std::array<u32, 5> words{};
  const ReadStatus status =
      address + size < address
          ? ReadStatus::Unmapped
          : memory.read(address, std::as_writable_bytes(std::span(words)).first(size));
  if (status != ReadStatus::Ok) words = {};
  if (kind == CommandKind::Dispatch) {
    command.dimensions = {words[0], words[1], words[2]};
    return status;
  }
  const bool is_indexed = command.index_bytes != 0;
  command.count = words[0];
  command.instances = words[1];
  command.first_index = is_indexed ? words[2] : 0;
  command.first_vertex = words[is_indexed ? 3 : 2];
  command.start_instance = words[is_indexed ? 4 : 3];
  return status;
}

}  // namespace relane
