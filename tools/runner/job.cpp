#include "runner/job.hpp"

#include <algorithm>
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

/// The code of two stages may lie in one stretch of memory. Other overlaps are refused.
void map_beside_equal_bytes(Job& job, u64 address, ByteVector code) {
  const u64 first = address & interp::AddressSpace::kAddressMask;
  const u64 end = first + code.size();
  const auto piece = [&](u64 from, u64 to) { return Bytes(code).subspan(from - first, to - from); };
  std::vector<std::pair<u64, u64>> gaps;
  u64 next = first;
  for (const auto& range : job.memory.ranges()) {
    const u64 from = std::max(range.address, first);
    const u64 to = std::min(range.end(), end);
    if (from >= to || !std::ranges::equal(piece(from, to), job.read(from, to - from))) continue;
    if (next < from) gaps.emplace_back(next, from);
    next = to;
  }
  if (next == first) return job.map(address, std::move(code));
  if (next < end) gaps.emplace_back(next, end);
  for (const auto& [from, to] : gaps)
    job.map(from, {piece(from, to).begin(), piece(from, to).end()});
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
  map_beside_equal_bytes(*this, address, std::move(code));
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
