// Nothing in the registers says how long a shader is, so its flow is followed to its ends.
#include "front/find_code.hpp"

#include <algorithm>

#include "lift/flow/flow_graph.hpp"
#include "pipeline/pass_log.hpp"
#include "support/error.hpp"

namespace relane::front {
namespace {

/// Well past the limit on instructions.
constexpr size_t kLongestCode = 8 << 20;
/// How far past a shader's last instruction its jump tables and functions are looked for.
constexpr size_t kFurthestTable = 1 << 20;

/// Reads on to `size` bytes, and says whether it got any further.
bool read_on(u64 address, const GuestMemory& memory, size_t size, std::vector<std::byte>& bytes) {
  const size_t before = bytes.size();
  size_t known = before;
  bytes.resize(std::max(size, before));
  for (size_t step = 4096; step >= 4; step /= 32) {
    while (known + step <= size &&
           memory.read(address + known, std::span(bytes).subspan(known, step)) == ReadStatus::Ok) {
      known += step;
    }
  }
  bytes.resize(known);
  return known > before;
}

/// What two readings of a shader must share to be the same program.
struct Flow {
  std::vector<u32> shape;
  u32 end = 0;
  bool reads_own_address = false;
  FoundCode facts;
};

Result<Flow> follow(Shader shader, std::span<const std::byte> code, const isa::Launch& launch,
                    const GuestMemory& memory) {
  shader.code = code;
  lift::CodeMap map(code, launch.dialect(), &memory);
  const auto graph = guarded([&] { return lift::find_blocks(map, shader, launch); });
  if (!graph) return pass_on(graph);
  Flow flow{.facts = {.called = std::move(map.called())}};
  for (const lift::Block& block : graph->blocks) {
    flow.shape.insert(flow.shape.end(), {block.count, static_cast<u32>(block.exit), block.next[0],
                                         block.next[1], block.value});
  }
  for (const isa::Instruction& each : graph->instructions) {
    flow.shape.push_back(each.offset);
    if (each.info().family == isa::Family::Interpolate)
      flow.facts.attributes |= u64{1} << each.attribute % 64;
    if (each.offset >= lift::CodeMap::kFirstWindow) continue;
    flow.end = std::max(flow.end, each.next_offset());
    flow.reads_own_address |= each.opcode == isa::Opcode::s_getpc_b64;
    flow.facts.jumps |= each.opcode == isa::Opcode::s_setpc_b64;
  }
  return flow;
}

}  // namespace

Result<void> find_code(u64 address, Shader shader, const isa::Launch& launch,
                       const GuestMemory& memory, FoundCode& found) {
  std::vector<std::byte>& bytes = found.bytes;
  const size_t room =
      std::min<u64>(kLongestCode, isa::traits_of(shader.arch).address_mask() - address + 1);
  const auto grow = [&](size_t size) {
    return read_on(address, memory, std::min(size, room), bytes);
  };
  const auto follow_first = [&](size_t size) {
    return follow(shader, std::span(bytes).first(size), launch, memory);
  };
  if (!grow(4096)) {
    return fail(ErrorKind::InvalidInput, "the code at {:#x} is not mapped, or is only on the GPU",
                address);
  }
  Result<Flow> flow = follow_first(bytes.size());
  const auto may_need_more = [&](const Error& error) {
    constexpr size_t kFurthestBranch = 4 << 15;
    const size_t at = error.offset.value_or(0) % lift::CodeMap::kFirstWindow;
    return error.kind != ErrorKind::LimitExceeded && at + kFurthestBranch > bytes.size();
  };
  while (!flow && may_need_more(flow.error()) && grow(8 * bytes.size()))
    flow = follow_first(bytes.size());
  if (flow && flow->reads_own_address && grow(flow->end + kFurthestTable))
    flow = follow_first(bytes.size());
  if (!flow) return pass_on(flow);

  // What follows its last instruction counts only as far as it holds a table of jumps.
  const auto is_enough = [&](size_t size) {
    const Result<Flow> shorter = follow_first(size);
    return shorter && shorter->shape == flow->shape;
  };
  size_t size = flow->end;
  if (flow->reads_own_address && !is_enough(size)) {
    for (size_t enough = bytes.size(); size < enough;) {
      const size_t middle = (size + enough) / 8 * 4;
      if (is_enough(middle)) {
        enough = middle;
      } else {
        size = middle + 4;
      }
    }
  }
  flow->facts.bytes.assign(bytes.begin(), bytes.begin() + static_cast<i64>(size));
  found = std::move(flow->facts);
  return {};
}

}  // namespace relane::front
