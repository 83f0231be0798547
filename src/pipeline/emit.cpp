#include "spirv/emit.hpp"

#include <bit>

#include "inspect/inspect.hpp"
#include "pipeline/called_code.hpp"
#include "pipeline/pass_order.hpp"
#include "support/error.hpp"

namespace relane {
namespace {

Result<void> check_host(const Host& host) {
  constexpr u32 kWidestSubgroup = 128;
  if (!std::has_single_bit(host.subgroup_size) || host.subgroup_size > kWidestSubgroup) {
    return fail(ErrorKind::InvalidInput, "a subgroup size of {} is not a power of two up to {}",
                host.subgroup_size, kWidestSubgroup);
  }
  return {};
}

Result<void> check_workgroup(const ir::Header& header, const Host& host) {
  const u32 most = header.workgroup_size[0] > host.max_workgroup_size[0]
                       ? host.max_workgroup_size[0]
                       : host.max_workgroup_invocations;
  if (header.thread_count() <= most) return {};
  return fail(ErrorKind::MissingFeature, "the workgroup needs {} invocations and the host has {}",
              header.thread_count(), most);
}

Result<void> emit_part(const Analysis::Contents& shader, const VariantKey& key,
                       const EmitOptions& options, u32 next_stage_inputs, u32 most_repeated,
                       Module& module) {
  if (auto valid = check_host(options.host); !valid) return valid;
  auto approximations = Approximations::allowing(options.allowed_approximations);
  if (!approximations) return pass_on(approximations);
  const auto descriptors = strip_called_code(shader.called, key);
  if (!descriptors) return pass_on(descriptors);

  module.lowering = shader.lowering();
  const auto function =
      lower_for_vulkan(shader, *descriptors, options, most_repeated, *approximations, module);
  if (!function) return pass_on(function);
  if (auto fits = check_workgroup(function->header, options.host); !fits) return fits;
  const ir::ViewportModes& viewport = function->header.viewport;
  module.stage.unclipped = viewport.unclipped;
  module.stage.depth_from_minus_w = viewport.depth_from_minus_w;
  module.stage.whole_pixel_centres = viewport.whole_pixel_centres;
  auto emitted = spirv::emit_module(*function, options, next_stage_inputs, *approximations, module);
  module.approximations = approximations->names_of_made();
  if (shader.feed_refusal && module.features.has(Feature::Barycentrics) &&
      !options.host.features.has(Feature::Barycentrics)) {
    return tl::unexpected(*shader.feed_refusal);
  }
  return emitted;
}

Result<void> check_apart(const Module& one, const Layout& one_layout, const Module& other,
                         const Layout& other_layout) {
  const auto overlap = [](u64 first, u64 size, u64 other_first, u64 other_size) {
    return std::max(first, other_first) < std::min(first + size, other_first + other_size);
  };
  if (one_layout.set == other_layout.set &&
      overlap(one_layout.first_binding, one.bindings.size(), other_layout.first_binding,
              other.bindings.size())) {
    return fail(ErrorKind::InvalidInput, "two shaders claim the same binding of set {}",
                one_layout.set);
  }
  if (overlap(one_layout.push_constant_offset, one.push_constant_bytes,
              other_layout.push_constant_offset, other.push_constant_bytes)) {
    return fail(ErrorKind::InvalidInput, "two shaders claim the same push constants");
  }
  return {};
}

}  // namespace

Result<std::vector<Module>> inspect::emit_repeating(std::span<const Analysis> parts,
                                                    std::span<const VariantKey> keys,
                                                    std::span<const EmitOptions> options,
                                                    u32 most_repeated) {
  if (parts.empty() || keys.size() != parts.size() || options.size() != parts.size()) {
    return fail(
        ErrorKind::InvalidInput,
        "a program needs a key and options for each of its shaders; here are {} and {} for {}",
        keys.size(), options.size(), parts.size());
  }
  std::vector<Module> modules(parts.size());
  // Backwards, since a part has to declare what the next one reads.
  u32 read_by_next = 0;
  const auto pass_of = [&](size_t index) { return Analysis::Contents::of(parts[index]).pass; };
  for (size_t index = parts.size(); index-- > 0;) {
    const Analysis::Contents& shader = Analysis::Contents::of(parts[index]);
    if (index + 1 < parts.size() && pass_of(index + 1) != shader.pass) read_by_next = 0;
    Result<void> done = guarded([&] {
      return emit_part(shader, keys[index], options[index],
                       read_by_next | options[index].next_stage_inputs, most_repeated,
                       modules[index]);
    });
    for (size_t later = index + 1; done && later < parts.size() && pass_of(later) == shader.pass;
         ++later) {
      done =
          check_apart(modules[index], options[index].layout, modules[later], options[later].layout);
    }
    if (!done) {
      done.error().part = shader.part;
      return tl::unexpected(shader.with_instruction(std::move(done.error())));
    }
    read_by_next = modules[index].stage.input_locations;
  }
  return modules;
}

Result<std::vector<Module>> emit_program(std::span<const Analysis> parts,
                                         std::span<const VariantKey> keys,
                                         std::span<const EmitOptions> options) {
  return inspect::emit_repeating(parts, keys, options, inspect::kMostRepeated);
}

Result<Module> emit(const Analysis& analysis, const VariantKey& key, const EmitOptions& options) {
  auto modules = emit_program({&analysis, 1}, {&key, 1}, {&options, 1});
  if (!modules) return pass_on(modules);
  return std::move(modules->front());
}

}  // namespace relane
