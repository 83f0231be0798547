#include "runner/job_command.hpp"

#include "embedding/job_format.hpp"
#include "isa/launch/given_registers.hpp"
#include "relane/indirect.hpp"
#include "runner/failure.hpp"
#include "runner/job_registers.hpp"

namespace relane::runner {
namespace {

namespace job_key = embedding::job_key;

/// `command` says whether there are indices.
Draw read_indirect(const JsonValue& root, CommandKind kind, Draw command, const Job& job) {
  const std::string_view others[] = {job_key::kGroups, job_key::kThreads, "count", "instances",
                                     "source"};
  for (const std::string_view key : others) {
    if (root.find(key)) root[key].reject(R"(it can't go with "indirect")");
  }
  const JsonValue object = root[job_key::kIndirect];
  if (kind == CommandKind::Dispatch) object.allow_keys({job_key::kAddress});
  object.allow_keys(
      {job_key::kAddress, job_key::kBaseVertexLocation, job_key::kStartInstanceLocation});
  if (const auto location = object.find(job_key::kBaseVertexLocation))
    command.base_vertex_location = location->word();
  if (const auto location = object.find(job_key::kStartInstanceLocation))
    command.start_instance_location = location->word();
  command.indirect_address = object[job_key::kAddress].number(1);
  require_mapped(object[job_key::kAddress], arguments_of(kind, command).size, job);
  read_arguments(kind, job.memory, command);
  return command;
}

}  // namespace

void require_mapped(const JsonValue& address, u64 size, const Job& job) {
  const u64 mapped = job.memory.from(address.number()).size();
  if (mapped < size) {
    address.reject(fmt::format("{} bytes are needed here, and \"memory\" has {}", size, mapped));
  }
}

void read_dispatch_size(const JsonValue& root, GuestShader& shader, Job& job) {
  using isa::fields::COMPUTE_DISPATCH_INITIATOR::USE_THREAD_DIMENSIONS;
  const Shader given = shader.shader();
  const u32 initiator = isa::GivenRegisters(given).get(USE_THREAD_DIMENSIONS.address);
  const auto threads = root.find(job_key::kThreads);
  const bool is_in_threads = threads || USE_THREAD_DIMENSIONS.is_set_in(initiator);
  if (const auto groups = root.find(job_key::kGroups)) {
    if (is_in_threads)
      groups->reject(R"(the dispatch is in threads, by "threads" or USE_THREAD_DIMENSIONS)");
    job.groups = groups->extent(0);
  }
  if (root.find(job_key::kIndirect)) {
    job.indirect = read_indirect(root, CommandKind::Dispatch, {}, job);
    job.groups = job.indirect->dimensions;
  }
  if (threads) {
    if (root.find("source")) threads->reject(R"(it can't go with "source")");
    shader.program.registers.push_back(
        {USE_THREAD_DIMENSIONS.address, initiator | USE_THREAD_DIMENSIONS.mask()});
    job.groups = threads->extent(0);
  }
  settle_launch(root, shader.program);
  if (!is_in_threads) return;
  shader.threads = job.groups;
  for (u32 axis = 0; axis < 3; ++axis) {
    const u32 each = shader.program.workgroup_size[axis];
    job.groups[axis] = low_half(divide_up<u64>(job.groups[axis], each));
  }
}

void read_draw_size(const JsonValue& root, std::span<GuestShader> shaders, DrawJob& draw,
                    Job& job) {
  if (const auto value = root.find("base_vertex")) draw.base_vertex = value->word();
  const auto indices = root.find("indices");
  if (indices) {
    indices->allow_keys({"address", "bits"});
    draw.index_bits = (*indices)["bits"].word();
    if (draw.index_bits != 8 && draw.index_bits != 16 && draw.index_bits != 32)
      (*indices)["bits"].reject("expected 8, 16 or 32");
    draw.index_address = (*indices)["address"].number();
  }
  Draw command{.index_bytes = draw.index_bits / 8, .index_address = draw.index_address};
  if (root.find(job_key::kIndirect)) {
    job.indirect = command = read_indirect(root, CommandKind::Draw, command, job);
  } else {
    command.count = root["count"].word();
    if (const auto value = root.find("instances")) command.instances = value->word();
  }
  // The key alone says whether the draw is indirect.
  for (GuestShader& shader : shaders) {
    std::erase_if(shader.program.registers,
                  [](RegisterValue given) { return given.address == Register::DrawIndirect; });
    if (job.indirect) shader.program.registers.push_back(indirect_register(command));
  }
  draw.count = command.count;
  draw.instances = command.instances;
  if (!indices) return;
  const u64 skipped = u64{command.first_index} * command.index_bytes;
  require_mapped((*indices)["address"], skipped + u64{draw.count} * command.index_bytes, job);
  draw.index_address += skipped;
}

}  // namespace relane::runner
