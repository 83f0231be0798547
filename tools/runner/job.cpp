#include "runner/job.hpp"

#include <cstring>
#include <utility>

#include "runner/failure.hpp"
#include "support/bytes.hpp"

namespace relane::runner {
namespace {

u64 find_room_for_code(const interp::AddressSpace& memory, u64 size) {
  constexpr u64 kAlignment = 0x10000;
  u64 address = 0xc0de'0000;
  for (const auto& range : memory.ranges()) {
    if (range.address < address + size && address < range.end()) {
      address = align_up(range.end(), kAlignment);
    }
  }
  return address;
}

}  // namespace

Shader GuestShader::shader() const {
  Shader result = program.shader();
  result.user_data = user_data;
  return result;
}

void Job::map(u64 address, ByteVector bytes) {
  if (memory.mapped_bytes() + bytes.size() > kMaxJobBytes) {
    give_up(ErrorKind::LimitExceeded, "the job's memory is over the limit of {} MiB",
            kMaxJobBytes >> 20);
  }
  must(memory.map(address, std::move(bytes)));
}

u64 Job::map_code(const container::StoredShader& program, u64 address) {
  ByteVector code = *program.code;
  if (address == 0) address = find_room_for_code(memory, code.size());
  for (const u32 at : *program.pointers) {
    const u64 pointer = address + load_le<u64>(*program.code, at);
    std::memcpy(&code[at], &pointer, sizeof pointer);
  }
  map(address, std::move(code));
  return address;
}

void Job::add_shader(GuestShader shader) {
  shader.code_address = map_code(shader.program, shader.code_address);
  shaders.push_back(std::move(shader));
}

ByteVector Job::read(u64 address, u64 size) const {
  ByteVector bytes(size);
  memory.load(address, bytes);
  return bytes;
}

void Job::write_saves(OutputFiles& files) const {
  for (const Save& save : saves) {
    const ByteVector bytes = read(save.address, save.size);
    files.add(save.path, save.encode ? save.encode(bytes) : bytes);
  }
}

}  // namespace relane::runner
