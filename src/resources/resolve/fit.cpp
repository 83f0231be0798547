#include "resources/resolve/fit.hpp"

namespace relane::resources {
namespace {

bool may_meet_write(const BufferUse& use) {
  return use.written || !use.scalar || use.follows_store;
}

/// The loads that a store could change, but for those that a T# or S# depends on: only a heap
/// could stand in for them.
std::vector<u32> find_late_loads(const Recipe& recipe) {
  std::vector<u32> late;
  if (!std::ranges::any_of(recipe.operations, &Operation::follows_store)) return late;
  std::vector<u8> feeds_image(recipe.initial_temps.size());
  const auto mark = [&](std::span<const Temp> temps) {
    for (const Temp temp : temps) {
      if (temp != kNoTemp) feeds_image[temp] = 1;
    }
  };
  for (const DescriptorSource& source : recipe.images.sources) mark(source.temps);
  for (auto index = static_cast<u32>(recipe.operations.size()); index-- > 0;) {
    const Operation& operation = recipe.operations[index];
    if (std::ranges::count(std::span(feeds_image).subspan(operation.out, operation.count), 1) !=
        0) {
      mark(operation.in);
    } else if (operation.follows_store && index < recipe.first_table_operation) {
      late.push_back(index);
    }
  }
  return late;
}

}  // namespace

KeyLoosener::KeyLoosener(const Recipe& recipe, const Host& host)
    : recipe_(recipe), layout_(recipe), late_loads_(find_late_loads(recipe)) {
  const bool writes = std::ranges::any_of(recipe.buffers, &BufferUse::written);
  if (writes && std::ranges::count_if(recipe.buffers, may_meet_write) > 1) flags_ |= kBuffersAlias;
  if (recipe.pointers.size() > 1) flags_ |= kPointersMeet;
  const u64 alignment = std::max(host.buffer_offset_alignment, host.uniform_offset_alignment);
  for (const BufferUse& use : recipe.buffers) {
    const bool is_uniform = use.may_be_uniform && !use.variable_offset &&
                            !(writes && use.follows_store) &&
                            use.reach + 2 * alignment + 16 <= host.max_uniform_buffer_bytes;
    modes_.push_back(is_uniform ? BufferMode::CheckedUniform : BufferMode::Checked);
  }
}

void KeyLoosener::loosen(std::span<u32> key, Fit fit) const {
  key[KeyLayout::kFlags] = (key[KeyLayout::kFlags] & ~kFitBits) | flags_ | flag_of(fit);
  for (u32 i = 0; i < modes_.size(); ++i) {
    BufferKey buffer = KeyLayout::buffer(key, i);
    if (!buffer.has_binding()) continue;
    // A scalar load rounds its base down to a dword.
    const bool any = fit == Fit::Bytes && !recipe_.buffers[i].scalar;
    buffer.redescribe(modes_[i], any ? BaseOffset::Any : BaseOffset::MultipleOf4);
    KeyLayout::set_buffer(key, i, buffer);
  }
  std::fill(key.begin() + layout_.alignments, key.begin() + layout_.left_loads, 0);
  for (u32 i = 0; fit == Fit::Dwords && i < recipe_.alignments.size(); ++i) {
    const bool wants_less = recipe_.alignments[i].wanted_log2 <= 2;
    layout_.add_alignment(key, i, wants_less ? Aligned::AsWanted : Aligned::ToDwords);
  }
}

void KeyLoosener::make_generic(std::span<u32> key) const {
  loosen(key, Fit::Generic);
  BufferKey undecoded;
  undecoded.describe(BufferMode::Undecoded, isa::BoundsRule::Bytes, BaseOffset::None);
  for (u32 i = 0; i < modes_.size(); ++i) KeyLayout::set_buffer(key, i, undecoded);
  if (!modes_.empty()) key[KeyLayout::kFlags] |= kSomeLoadIsLeft;
  if (!std::ranges::any_of(recipe_.buffers, &BufferUse::written)) return;
  key[KeyLayout::kFlags] |= kBuffersAlias;
  for (const u32 index : late_loads_) layout_.leave(key, index);
}

}  // namespace relane::resources
