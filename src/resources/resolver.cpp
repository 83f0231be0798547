#include "resources/resolver.hpp"

#include <algorithm>
#include <bit>

#include "ir/fold.hpp"
#include "isa/launch.hpp"
#include "resources/buffer_binding.hpp"

namespace relane::resources {
namespace {

Aligned classify_alignment(u32 value, u32 wanted_log2) {
  if ((value & low_mask(wanted_log2)) == 0) return Aligned::AsWanted;
  return value % 4 == 0 ? Aligned::ToDwords : Aligned::Not;
}

void compute(const Step& step, u32* cells) {
  const std::array<u32, 4> in{cells[step.in[0]], cells[step.in[1]], cells[step.in[2]],
                              cells[step.in[3]]};
  if (step.kind == StepKind::Compute64) {
    const u64 result =
        ir::evaluate64(step.op, join_halves(in[0], in[1]), join_halves(in[2], in[3])).value_or(0);
    cells[step.out] = low_half(result);
    cells[step.out + 1] = high_half(result);
  } else if (step.op == ir::Op::Select) {
    cells[step.out] = in[0] != 0 ? in[1] : in[2];
  } else {
    cells[step.out] = ir::evaluate(step.op, in).value_or(0);
  }
}

/// Raw buffers of dwords, or records of four floats.
isa::BufferDescriptor plain_descriptor(const BufferUse& use, bool gfx10) {
  constexpr u32 kIdentitySelects = 0xfac;
  constexpr u32 kFourFloatsGfx7 = 0x7'7000;
  constexpr u32 kFourFloatsGfx10 = 77 << 12;
  const auto rule = use.indexed ? isa::BoundsRule::Index : isa::BoundsRule::Bytes;
  const u32 format = gfx10 ? kFourFloatsGfx10 | static_cast<u32>(rule) << 28 : kFourFloatsGfx7;
  isa::BufferDescriptor descriptor{
      {0, use.indexed ? 16U << 16 : 0, 1U << 20, kIdentitySelects | format}, gfx10};
  // Code objects keep the scratch descriptor in the first four user SGPRs.
  if (use.may_be_scratch && use.words[3] == kUserDataCell + 3) {
    descriptor.words[1] |= BufferKey::kSwizzledBit;
    descriptor.words[3] |= BufferKey::kAddTidBit;
  }
  return descriptor;
}

}  // namespace

Resolver::Resolver(const Recipe& recipe, const Host& host)
    : recipe_(recipe),
      layout_(recipe),
      binding_alignment_(std::bit_ceil(std::clamp(host.buffer_offset_alignment, 4U, 1U << 16))),
      max_uniform_bytes_(host.max_uniform_buffer_bytes),
      uniform_granularity_(
          std::bit_ceil(std::clamp(host.uniform_bounds_granularity, 16U, 1U << 16))),
      first_cell_(recipe.first_cell_constant()),
      words_(first_cell_),
      buffers_(recipe.buffers.size()),
      key_{std::vector<u32>(layout_.size)},
      images_(recipe, host) {
  words_.insert(words_.end(), recipe.initial_cells.begin(), recipe.initial_cells.end());
  find_load_runs();
  for (u32 i = 0; i < recipe.buffers.size(); ++i) {
    const BufferUse& use = recipe.buffers[i];
    if (use.written) {
      written_buffers_.push_back(static_cast<u16>(i));
    } else if (!use.scalar) {
      read_buffers_.push_back(static_cast<u16>(i));
    }
  }
}

/// A table's descriptors are mostly loaded in order, and one call of the callback can fetch them
/// all.
void Resolver::find_load_runs() {
  const std::vector<Step>& steps = recipe_.steps;
  const auto constant_offset = [&](const Step& step) -> std::optional<u64> {
    const Cell cell = step.in[2];
    const bool constant =
        cell == kZeroCell || (cell >= kUserDataCell + isa::kMaxUserSgprs && cell < steps[0].out);
    if (step.kind != StepKind::Load || !constant || step.in[3] != kZeroCell) return std::nullopt;
    return recipe_.initial_cells[cell];
  };
  load_runs_.resize(steps.size());
  for (std::size_t i = steps.size(); i-- > 0;) {
    const Step& step = steps[i];
    load_runs_[i].dwords = step.count;
    if (i + 1 >= recipe_.first_table_step) continue;
    const Step& next = steps[i + 1];
    const auto offset = constant_offset(step);
    if (offset && constant_offset(next) == *offset + u64{4} * step.count &&
        next.in[0] == step.in[0] && next.in[1] == step.in[1] && next.out == step.out + step.count) {
      load_runs_[i] = {load_runs_[i + 1].steps + 1, load_runs_[i + 1].dwords + step.count};
    }
  }
}

std::span<const u32> Resolver::constants() const {
  const bool all = (key_.words[KeyLayout::kFlags] & kSomeLoadIsLeft) != 0;
  return std::span(words_).first(all ? words_.size() : first_cell_);
}

void Resolver::run(const Draw& draw, const GuestMemory& memory) noexcept {
  u32* const cells = words_.data() + first_cell_;
  const std::size_t given = std::min<std::size_t>(draw.user_data.size(), recipe_.user_data_count);
  std::copy_n(draw.user_data.begin(), given, cells + kUserDataCell);
  std::fill_n(cells + kUserDataCell + given, recipe_.user_data_count - given, 0);
  cells[kCodeAddressCell] = low_half(draw.code_address);
  cells[kCodeAddressCell + 1] = high_half(draw.code_address);
  key_.words[KeyLayout::kFlags] = 0;
  std::fill(key_.words.begin() + layout_.alignments, key_.words.end(), 0);

  run_steps(0, recipe_.first_table_step, memory);
  resolve_buffers();
  if (recipe_.images.key_words != 0) {
    images_.run(*this, memory, std::span(key_.words).subspan(layout_.images));
  }
  if (recipe_.pointers_alias || buffers_overlap()) key_.words[KeyLayout::kFlags] |= kBuffersAlias;
  u32 index = 0;
  for (const AlignmentUse& use : recipe_.alignments) {
    layout_.add_alignment(key_.words, index++,
                          classify_alignment(cells[use.cell], use.wanted_log2));
  }
  u32* constant = words_.data();
  for (const Cell cell : recipe_.shader_cells) *constant++ = cells[cell];
}

void Resolver::run_table_steps(const DescriptorTable& table, u32 selector,
                               const GuestMemory& memory) {
  words_[first_cell_ + table.selector_cell] = selector;
  run_steps(table.first_step, table.end_step, memory);
}

void Resolver::run_steps(u32 first, u32 end, const GuestMemory& memory) {
  u32* const cells = words_.data() + first_cell_;
  for (u32 index = first; index < end; ++index) {
    const Step& step = recipe_.steps[index];
    if (step.kind == StepKind::Load) {
      const u64 address = (join_halves(cells[step.in[0]], cells[step.in[1]]) +
                           join_halves(cells[step.in[2]], cells[step.in[3]])) &
                          ~u64{3};
      const LoadRun run = load_runs_[index];
      const std::span out(cells + step.out, run.dwords);
      if (memory.read(address, std::as_writable_bytes(out)) == ReadStatus::Ok) {
        index += run.steps - 1;
      } else {
        load_dwords(index, address, out.first(step.count), memory);
      }
    } else if (step.kind == StepKind::BufferLoad) {
      load_through_descriptor(index, memory);
    } else {
      compute(step, cells);
    }
  }
}

/// After a read failed as a whole: part of it may still be mapped.
void Resolver::load_dwords(u32 step, u64 address, std::span<u32> out, const GuestMemory& memory) {
  for (u32& dword : out) {
    const ReadStatus status = memory.read(address, std::as_writable_bytes(std::span(&dword, 1)));
    if (status == ReadStatus::GpuOwned) {
      layout_.leave(key_.words, step);
      std::fill(out.begin(), out.end(), 0);
      return;
    }
    if (status != ReadStatus::Ok) dword = 0;
    address += 4;
  }
}

void Resolver::load_through_descriptor(u32 index, const GuestMemory& memory) {
  u32* const cells = words_.data() + first_cell_;
  const Step& step = recipe_.steps[index];
  const isa::BufferDescriptor descriptor{{cells[step.in[0]], cells[step.in[1]], cells[step.in[2]]}};
  const u64 offset = cells[step.in[3]] & ~3U;
  const u64 size = descriptor.scalar_size();
  const u64 inside =
      offset < size ? std::min<u64>(divide_up<u64>(size - offset, 4), step.count) : 0;
  std::fill_n(cells + step.out + inside, step.count - inside, 0);
  if (inside == 0) return;
  const u64 address = (descriptor.base() & ~u64{3}) + offset;
  const std::span out(cells + step.out, inside);
  if (memory.read(address, std::as_writable_bytes(out)) != ReadStatus::Ok) {
    load_dwords(index, address, out, memory);
  }
}

void Resolver::resolve_buffers() {
  const u32* const cells = words_.data() + first_cell_;
  const BindingLimits limits{binding_alignment_, max_uniform_bytes_, uniform_granularity_};
  const bool gfx10 = recipe_.gfx10;
  u32* constants = words_.data() + recipe_.buffer_constants(0);
  u32* key = key_.words.data() + KeyLayout::kBuffers;
  BufferRange* range = buffers_.data();
  for (const BufferUse& use : recipe_.buffers) {
    const auto [first, second, third, fourth] = use.words;
    const isa::BufferDescriptor descriptor{
        {cells[first], cells[second], cells[third], cells[fourth]}, gfx10};
    // The commonest case by far, and one that needs no constants.
    if (is_plain_and_aligned(use, descriptor, limits)) {
      *range++ = {descriptor.base(), descriptor.num_records()};
      *key++ = kPlainBufferKey.words[0];
      *key++ = kPlainBufferKey.words[1];
      constants += 2;
      continue;
    }
    const BufferBinding binding = bind_buffer(use, descriptor, limits);
    *range++ = binding.range;
    *constants++ = binding.limit;
    *constants++ = binding.base_offset;
    *key++ = binding.key.words[0];
    *key++ = binding.key.words[1];
  }
}

bool Resolver::buffers_overlap() const {
  for (auto written = written_buffers_.begin(); written != written_buffers_.end(); ++written) {
    const u64 first = buffers_[*written].address;
    const u64 end = first + buffers_[*written].size;
    const auto overlaps = [&](u16 index) {
      const BufferRange& other = buffers_[index];
      return other.address < end && first < other.address + other.size;
    };
    for (auto earlier = written_buffers_.begin(); earlier != written; ++earlier) {
      if (overlaps(*earlier)) return true;
    }
    for (const u16 read : read_buffers_) {
      if (overlaps(read)) return true;
    }
  }
  return false;
}

VariantKey default_key(const Recipe& recipe) {
  const KeyLayout layout(recipe);
  VariantKey key{std::vector<u32>(layout.size)};
  key.words[KeyLayout::kFlags] = recipe.pointers_alias ? kBuffersAlias : 0;
  for (u32 i = 0; i < recipe.buffers.size(); ++i) {
    const BufferUse& use = recipe.buffers[i];
    const BindingLimits limits{.max_uniform_bytes = 16384};
    KeyLayout::set_buffer(key.words, i,
                          bind_buffer(use, plain_descriptor(use, recipe.gfx10), limits).key);
  }
  for (u32 i = 0; i < recipe.alignments.size(); ++i) {
    layout.add_alignment(key.words, i, Aligned::AsWanted);
  }
  default_image_key(recipe, std::span(key.words).subspan(layout.images));
  return key;
}

}  // namespace relane::resources
