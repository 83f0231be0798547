#include "interp/dispatch.hpp"

#include <algorithm>
#include <vector>

#include "isa/launch/given_registers.hpp"
#include "isa/launch/launch.hpp"
#include "support/error.hpp"

namespace relane::interp {
namespace {

void give_thread_ids(const isa::Launch& launch, Wave& wave) {
  const auto [x, y, z] = launch.workgroup_size;
  const u32 first = wave.index_in_group * wave.size;
  const u32 lanes = std::min(wave.size, x * y * z - first);
  wave.set_mask(Wave::kExec, ~u64{0} >> (kMaxLanes - lanes));
  for (u32 lane = 0; lane < lanes; ++lane) {
    const u32 thread = first + lane;
    const std::array<u32, 3> id{thread % x, thread / x % y, thread / (x * y)};
    for (u32 axis = 0; axis < launch.thread_id_vgprs; ++axis) wave.vgprs[axis][lane] = id[axis];
  }
}

/// The launch of one workgroup, which may be the last along an axis.
isa::Launch launch_of_group(isa::Launch launch, const Shader& shader, const Dispatch& dispatch,
                            const std::array<u32, 3>& id) {
  using isa::fields::COMPUTE_NUM_THREAD_X::NUM_THREAD_PARTIAL;
  for (u32 axis = 0; axis < 3; ++axis) {
    if (id[axis] + 1 != dispatch.groups[axis]) continue;
    u32& size = launch.workgroup_size[axis];
    u32 last = 0;
    if (launch.last_groups == isa::LastGroups::Remainder) last = dispatch.threads[axis] % size;
    if (launch.last_groups == isa::LastGroups::Partial) {
      const Register address = isa::register_after(NUM_THREAD_PARTIAL.address, axis);
      last = isa::GivenRegisters(shader).get(NUM_THREAD_PARTIAL.of(address));
    }
    if (last != 0) size = std::min(size, last);
  }
  return launch;
}

/// `first_place` is that of the workgroup's first wave in the dispatch.
Wave launch_wave(const isa::Launch& launch, std::span<const u32> user_data,
                 const std::array<u32, 3>& group_id, u32 group_number, u32 first_place, u32 index) {
  Wave wave{.size = launch.wave_size,
            .first_shared_vgpr = launch.first_shared_vgpr,
            .apertures = isa::traits_of(launch.arch).apertures,
            .mode = launch.mode.bits,
            .scratch = std::vector<std::byte>(std::size_t{launch.scratch_bytes} * launch.wave_size),
            .group_id = group_id,
            .index_in_group = index,
            .group_number = group_number};
  std::copy_n(user_data.begin(), std::min<std::size_t>(user_data.size(), launch.user_sgpr_count),
              wave.sgprs.begin());
  for (u32 axis = 0; axis < 3; ++axis) {
    if (const auto sgpr = launch.group_id_sgpr[axis]) wave.sgprs[*sgpr] = group_id[axis];
  }
  if (const auto sgpr = launch.group_size_sgpr) {
    std::array<u32, 1> value{launch.group_size_value(index)};
    if (launch.appends_in_order) isa::kOrderedPlace.set(value, first_place + index);
    wave.sgprs[*sgpr] = value[0];
  }
  give_thread_ids(launch, wave);
  return wave;
}

}  // namespace

Result<void> run_dispatch(const Shader& shader, const Dispatch& dispatch, AddressSpace& memory) {
  if (shader.stage != Stage::Compute) {
    return fail(ErrorKind::InvalidInput, "only a compute shader can be dispatched");
  }
  const auto launch = isa::describe_launch(shader);
  if (!launch) return pass_on(launch);

  std::vector<std::byte> lds(launch->lds_bytes);
  std::vector<std::byte> own_gds(dispatch.gds.empty() ? kGdsBytes : 0);
  Machine machine{.shader = shader,
                  .memory = memory,
                  .code_address = dispatch.code_address,
                  .lds = lds,
                  .gds = dispatch.gds.empty() ? own_gds : dispatch.gds,
                  .steps_left = dispatch.step_limit,
                  .observer = dispatch.observer,
                  .freedom = dispatch.freedom};

  const auto [columns, rows, layers] = dispatch.groups;
  if (columns == 0 || rows == 0) return {};
  for (u64 group = 0; group / columns / rows < layers; ++group) {
    const std::array<u32, 3> id{low_half(group % columns), low_half(group / columns % rows),
                                low_half(group / columns / rows)};
    std::vector<Wave> waves;
    const isa::Launch own = launch_of_group(*launch, shader, dispatch, id);
    const u32 first_place = low_half(group) * launch->waves_per_group();
    for (u32 index = 0; index < own.waves_per_group(); ++index) {
      waves.push_back(
          launch_wave(own, dispatch.user_data, id, low_half(group), first_place, index));
      waves.back().files = isa::register_files_of(*launch);
      waves.back().pc = dispatch.code_address + shader.entry;
    }
    std::fill(lds.begin(), lds.end(), std::byte{});
    if (auto ran = run_workgroup(machine, waves); !ran) return ran;
  }
  return {};
}

}  // namespace relane::interp
