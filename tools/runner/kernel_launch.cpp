#include "runner/kernel_launch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isa/descriptors/buffer.hpp"
#include "isa/launch/launch.hpp"
#include "isa/traits.hpp"
#include "runner/failure.hpp"
#include "runner/image_argument.hpp"

namespace relane::runner {
namespace {

/// Above 4 GiB, so that a kernel must get the high half of its pointers right.
constexpr u64 kLaunchBase = 0x7'0000'0000;
constexpr u64 kRangeAlignment = 4096;
constexpr u32 kPreferredGroupThreads = 64;

/// hsa_kernel_dispatch_packet_t
struct DispatchPacket {
  u16 header = 2;
  u16 dimensions = 0;
  std::array<u16, 4> workgroup_size{};
  std::array<u32, 3> grid_size{};
  u32 private_bytes = 0;
  u32 group_bytes = 0;
  u64 kernel = 0;
  u64 arguments = 0;
  std::array<u64, 2> unused{};
};
static_assert(sizeof(DispatchPacket) == 64);

/// As much of amd_queue_t as kernels read.
struct QueueHeader {
  std::array<u32, 16> unused{};
  isa::Apertures apertures;
};

template <typename T>
ByteVector object_bytes(const T& object) {
  const auto bytes = std::as_bytes(std::span(&object, 1));
  return {bytes.begin(), bytes.end()};
}

std::array<u32, 3> choose_local_size(const KernelLaunch& launch) {
  const container::Kernel& kernel = *launch.program.kernel;
  if (kernel.required_workgroup_size) return *kernel.required_workgroup_size;
  std::array<u32, 3> size{};
  u32 room = std::clamp(kernel.max_workgroup_threads, 1U, kPreferredGroupThreads);
  for (u32 axis = 0; axis < 3; ++axis) {
    size[axis] = room;
    while (launch.global_size[axis] % size[axis] != 0) --size[axis];
    room /= size[axis];
  }
  return size;
}

void check_sizes(const KernelLaunch& launch) {
  const container::Kernel& kernel = *launch.program.kernel;
  const std::array<u32, 3>& local = *launch.local_size;
  if (kernel.required_workgroup_size && local != *kernel.required_workgroup_size) {
    refuse("the kernel requires a local size of {}",
           fmt::join(*kernel.required_workgroup_size, ","));
  }
  u64 threads = 1;
  for (u32 axis = 0; axis < 3; ++axis) {
    threads *= local[axis];
    if (threads > kernel.max_workgroup_threads) {
      refuse("a local size of {} is over the kernel's limit of {} work-items",
             fmt::join(local, ","), kernel.max_workgroup_threads);
    }
    if (local[axis] == 0 || launch.global_size[axis] % local[axis] != 0) {
      refuse("the local size {} does not divide the global size {}", fmt::join(local, ","),
             fmt::join(launch.global_size, ","));
    }
  }
}

void check_argument_count(const KernelLaunch& launch) {
  std::vector<std::string> wanted;
  for (const container::Argument& argument : launch.program.kernel->arguments) {
    if (argument.hidden()) continue;
    wanted.push_back(argument.type_name.empty() ? argument.kind : argument.type_name);
  }
  if (wanted.size() == launch.arguments.size()) return;
  refuse("{}({}) takes {} argument{}, but was given {}", launch.program.name,
         fmt::join(wanted, ", "), wanted.size(), wanted.size() == 1 ? "" : "s",
         launch.arguments.size());
}

class LaunchLayout {
 public:
  LaunchLayout(const KernelLaunch& launch, u64 base)
      : launch_(launch), kernel_(*launch.program.kernel), next_(base), shader_{launch.program} {
    shader_.program.workgroup_size = *launch.local_size;
    shader_.code_address = reserve(launch.program.code->size());
    for (u32 axis = 0; axis < 3; ++axis) {
      job_.groups[axis] = launch.global_size[axis] / (*launch.local_size)[axis];
    }
  }

  Job finish() && {
    queue_ = place(object_bytes(QueueHeader{.apertures = apertures()}));
    const u64 arguments = place(argument_block());
    fill_user_data(arguments, place(object_bytes(packet(arguments))));
    must(isa::describe_launch(shader_.shader()));
    job_.add_shader(std::move(shader_));
    return std::move(job_);
  }

 private:
  /// Leaves a gap after each range, so that an overrun does not land in the next.
  u64 reserve(u64 size) {
    return std::exchange(next_, align_up(next_ + size, kRangeAlignment) + kRangeAlignment);
  }

  u64 place(ByteVector bytes) {
    const u64 address = reserve(bytes.size());
    if (!bytes.empty()) job_.map(address, std::move(bytes));
    return address;
  }

  ByteVector argument_block() {
    // Compilers widen the last load of the block.
    ByteVector block(align_up<u64>(kernel_.argument_bytes, 64) + 64);
    u32 index = 0;
    for (const container::Argument& parameter : kernel_.arguments) {
      if (u64{parameter.offset} + parameter.size > kernel_.argument_bytes) {
        refuse("the kernel's metadata puts an argument outside the argument block");
      }
      const ByteVector value = parameter.hidden() ? object_bytes(hidden_value(parameter.kind))
                                                  : explicit_value(parameter, index++);
      std::copy_n(value.begin(), std::min<size_t>(value.size(), parameter.size),
                  block.begin() + parameter.offset);
    }
    return block;
  }

  ByteVector explicit_value(const container::Argument& parameter, u32 index) {
    const KernelArgument& given = launch_.arguments[index];
    const auto expect = [&](bool satisfied, std::string_view wanted) {
      if (!satisfied) refuse("argument {} ({}) needs {}", index + 1, parameter.type_name, wanted);
    };
    if (parameter.kind == "dynamic_shared_pointer") {
      expect(given.kind == KernelArgument::Kind::Local, "local:BYTES");
      const u32 offset = align_up(shader_.program.lds_bytes, std::max(parameter.pointee_align, 1U));
      shader_.program.lds_bytes = offset + given.local_bytes;
      return object_bytes(offset);
    }
    if (given.kind == KernelArgument::Kind::Buffer && parameter.kind != "by_value") {
      const u64 address = place(given.bytes);
      if (!given.save.empty()) job_.saves.push_back({address, given.bytes.size(), given.save});
      if (!given.image) return object_bytes(address);
      return object_bytes(place(image_object(*given.image, address, shader_.program.arch)));
    }
    expect(given.kind == KernelArgument::Kind::Value && given.bytes.size() == parameter.size,
           parameter.kind == "by_value" ? fmt::format("a value of {} bytes", parameter.size)
                                        : "in:, out: or inout:, or u64:0 for null");
    return given.bytes;
  }

  /// Services that the runner does not offer, such as printf, get a null pointer.
  u64 hidden_value(std::string_view kind) const {
    for (u32 axis = 0; axis < 3; ++axis) {
      const auto is = [&](std::string_view name) {
        return kind == fmt::format("hidden_{}_{}", name, "xyz"[axis]);
      };
      if (is("block_count")) return job_.groups[axis];
      if (is("group_size")) return (*launch_.local_size)[axis];
      if (is("global_offset")) return launch_.global_offset[axis];
    }
    if (kind == "hidden_grid_dims") return launch_.dimensions;
    if (kind == "hidden_shared_base") return apertures().shared;
    if (kind == "hidden_private_base") return apertures().scratch;
    if (kind == "hidden_queue_ptr") return queue_;
    if (kind == "hidden_dynamic_lds_size") {
      return shader_.program.lds_bytes - launch_.program.lds_bytes;
    }
    return 0;
  }

  DispatchPacket packet(u64 arguments) const {
    DispatchPacket result{.dimensions = static_cast<u16>(launch_.dimensions),
                          .grid_size = launch_.global_size,
                          .private_bytes = shader_.program.scratch_bytes,
                          .group_bytes = shader_.program.lds_bytes,
                          .arguments = arguments};
    for (u32 axis = 0; axis < 3; ++axis) {
      result.workgroup_size[axis] = static_cast<u16>((*launch_.local_size)[axis]);
    }
    return result;
  }

  void fill_user_data(u64 arguments, u64 packet_address) {
    const auto set = [&](std::optional<u8> first, std::initializer_list<u32> words) {
      if (!first) return;
      std::vector<u32>& data = shader_.user_data;
      data.resize(std::max(data.size(), *first + words.size()));
      std::ranges::copy(words, data.begin() + *first);
    };
    const auto set_pointer = [&](std::optional<u8> first, u64 address) {
      set(first, {low_half(address), high_half(address)});
    };
    const container::UserSgprs& sgprs = kernel_.user_sgprs;
    set(sgprs.private_segment_buffer, {0, kScratchWord1, ~0U, scratch_word3()});
    set_pointer(sgprs.dispatch_pointer, packet_address);
    set_pointer(sgprs.queue_pointer, queue_);
    set_pointer(sgprs.argument_pointer, arguments);
    set(sgprs.private_segment_size, {shader_.program.scratch_bytes});
  }

  isa::Apertures apertures() const { return isa::traits_of(shader_.program.arch).apertures; }

  /// A V# for scratch: swizzled, in dwords, indexed by lane.
  static constexpr u32 kScratchWord1 = isa::vsharp::SWIZZLE_ENABLE.mask();
  u32 scratch_word3() const {
    using namespace isa::vsharp;
    const Arch arch = shader_.program.arch;
    isa::BufferDescriptor scratch{.arch = arch};
    auto& words = scratch.words;
    DST_SEL.set(words, isa::encode_swizzle(isa::kIdentitySwizzle));
    scratch.set_format({isa::DataFormat::D32, isa::NumberFormat::Uint});
    ELEMENT_SIZE.on(arch).set(words, 1);
    INDEX_STRIDE.set(words, shader_.program.wave_size == 64 ? 3 : 2);
    ADD_TID_ENABLE.set(words, 1);
    RESOURCE_LEVEL.on(arch).set(words, 1);
    OOB_SELECT.on(arch).set(words, isa::BoundsRule::NotEmpty);
    return words[3];
  }

  const KernelLaunch& launch_;
  const container::Kernel& kernel_;
  u64 next_;
  u64 queue_ = 0;
  GuestShader shader_;
  Job job_;
};

}  // namespace

Result<Job> make_job(KernelLaunch launch) {
  return catching([&] {
    if (!launch.program.kernel) refuse("only a code object's kernels take arguments");
    if (launch.program.kernel->argument_bytes > kMaxJobBytes)
      refuse("the argument block is too large");
    if (!launch.local_size) launch.local_size = choose_local_size(launch);
    check_sizes(launch);
    check_argument_count(launch);
    const auto shared = std::make_shared<const KernelLaunch>(std::move(launch));
    const auto lay_out = [shared](u64 base) { return LaunchLayout(*shared, base).finish(); };
    Job job = lay_out(kLaunchBase);
    job.moved_to = lay_out;
    return job;
  });
}

}  // namespace relane::runner
