#include "resources/trace/image_tracer.hpp"

#include <algorithm>

#include "ir/access.hpp"
#include "ir/known_bits/upper_bounds.hpp"
#include "isa/image_access.hpp"
#include "resources/image_keys.hpp"
#include "resources/trace/late_loads.hpp"

namespace relane::resources {
namespace {

using ir::Op;
using ir::Value;

constexpr u32 kMostImageAccessTables = 256;
constexpr size_t kMostDescriptors = 4096;

u32 uses_of(const ir::Inst& inst) {
  const auto access = isa::ImageAccess::from_bits(inst.imm);
  const bool needs_levels = access.has_sampler() && inst.args[3];
  return use_if(access.verb <= isa::ImageVerb::LoadSamples, kUseFetch) |
         use_if(access.writes(), kUseWrite) | use_if(access.packed, kUseBits) |
         use_if(access.verb == isa::ImageVerb::Atomic, kUseAtomic) |
         use_if(access.verb < isa::ImageVerb::QuerySize && access.lod == isa::LodSource::Explicit,
                kUseMip) |
         use_if(access.compare, kUseCompare) | use_if(access.unnormalized, kUseUnnormalized) |
         use_if(access.has_sampler(), kUseSample) | use_if(needs_levels, kUseLevels);
}

/// See DescriptorTable::bounded_loads.
std::vector<u32> find_bounded_loads(const Recipe& recipe, const DescriptorSource& source) {
  const DescriptorTable& table = source.table;
  // The selector, and its sums with what is known. Both lists stay sorted.
  std::vector<Temp> offsets{table.selector_temp};
  std::vector<Temp> dependent = offsets;
  const auto is_offset = [&](Temp temp) { return std::ranges::binary_search(offsets, temp); };
  const auto is_known = [&](Temp temp) { return !std::ranges::binary_search(dependent, temp); };
  std::vector<u32> loads;
  for (u32 index = table.first_operation; index < table.end_operation; ++index) {
    const Operation& operation = recipe.operations[index];
    const auto [a, b, c, d] = operation.in;
    if (operation.kind == OperationKind::BufferLoad && is_offset(d) && is_known(a) && is_known(b) &&
        is_known(c)) {
      loads.push_back(index);
    } else if (operation.kind == OperationKind::Compute && operation.op == Op::Add &&
               ((is_offset(a) && is_known(b)) || (is_known(a) && is_offset(b)))) {
      offsets.push_back(operation.out);
    } else if (std::ranges::any_of(operation.in, is_offset)) {
      return {};
    }
    for (u32 i = 0; i < operation.count; ++i) dependent.push_back(operation.out + i);
  }
  if (std::ranges::any_of(source.temps, is_offset)) return {};
  return loads;
}

/// Whether the shader could see, in a table, what it or another has written since the draw began.
bool may_have_changed(const ir::Function& function, const TableSlice& slice, u32 first_late) {
  return std::ranges::any_of(slice.dependent, [&](Value value) {
    const ir::Inst& load = function[value];
    if (!has(load.op, ir::kPredicated)) return false;
    const bool is_plain = load.op == Op::Load;
    const bool is_scalar = is_plain ? ir::Access::unpack(load.imm).space == ir::Space::Constant
                                    : load.op == Op::ScalarBufferLoad;
    const bool coherent = is_plain ? ir::Access::unpack(load.imm).coherent
                                   : ir::BufferAccess::unpack(load.imm).coherent;
    return function.uses(Op::ForgetScalars) || coherent || (!is_scalar && value.id >= first_late);
  });
}

u32 first_after_a_store(const ir::Function& function) {
  for (const Value event : function.events) {
    const ir::Inst& inst = function[event];
    const bool is_global =
        has(inst.op, ir::kAccess) && ir::Access::unpack(inst.imm).space == ir::Space::Global;
    if (has(inst.op, ir::kEffect) && (is_global || has(inst.op, ir::kBufferAccess)))
      return earliest_after(function, event);
  }
  return function.size();
}

isa::ImageType declared_type(isa::ImageAccess access) {
  if (access.dim != isa::ImageType::Null) return access.dim;
  return access.declares_array ? isa::ImageType::D2Array : isa::ImageType::D2;
}

void pair_tables(ImageRecipe& recipe, ImageAccessSources sources, bool first_use) {
  const DescriptorTable& images = recipe.sources[sources.image].table;
  DescriptorTable& samplers = recipe.sources[sources.sampler].table;
  const bool same_entry = images.selector && images.selector == samplers.selector &&
                          images.first_of == samplers.first_of;
  const bool always = same_entry && (first_use || samplers.images == sources.image);
  samplers.images = always ? sources.image : DescriptorTable::kNoSource;
}

}  // namespace

std::vector<Value> ImageTracer::find_accesses(const ir::Liveness& live) {
  std::vector<Value> inputs;
  if (!function_.uses(Op::DescriptorWords)) return inputs;
  std::optional<ir::ValueMap<u32>> upper_bounds;
  u32 first_late = 0;
  for (const Value value : function_.events) {
    if (live[value] == 0 || !has(function_[value].op, ir::kGuestImage)) continue;
    accesses_.push_back(value);
    for (const Value descriptor : function_[function_[value].args[1]].args) {
      if (known_[descriptor] != 0 || untraced_.contains(descriptor.id) ||
          std::ranges::find(tables_, descriptor, &Table::descriptor) != tables_.end()) {
        continue;
      }
      if (!upper_bounds) {
        upper_bounds = ir::find_upper_bounds(function_);
        first_late = first_after_a_store(function_);
      }
      std::optional<TableSlice> slice;
      if (tables_.size() < kMostImageAccessTables)
        slice = slice_table(function_, known_, *upper_bounds, descriptor);
      if (!slice || may_have_changed(function_, *slice, first_late)) {
        untraced_.emplace(descriptor.id, 0);
        continue;
      }
      inputs.insert(inputs.end(), slice->inputs.begin(), slice->inputs.end());
      tables_.push_back({descriptor, *std::move(slice)});
    }
  }
  return inputs;
}

Result<void> ImageTracer::write(RecipeWriter& writer, Recipe& recipe) {
  ImageRecipe& images = recipe.images;
  u32 all_uses = 0;
  for (const Value value : accesses_) {
    const ir::Inst& inst = function_[value];
    const auto [image, sampler, unused1, unused2] = function_[inst.args[1]].args;
    ImageAccessSources sources{value, source_of(image, writer, recipe)};
    const size_t known_sources = images.sources.size();
    sources.sampler = sampler ? source_of(sampler, writer, recipe) : sources.image;
    if (images.sources.size() > kMostDescriptors) {
      return tl::unexpected(Error{ErrorKind::LimitExceeded, "more than 4096 images and samplers",
                                  function_.offsets[value.id]});
    }
    if (sampler) {
      pair_tables(images, sources, sources.sampler >= known_sources);
      images.sources[sources.image].partners.push_back(sources.sampler);
      images.sources[sources.sampler].partners.push_back(sources.image);
    }
    images.accesses.push_back(sources);

    const u32 uses = uses_of(inst);
    images.sources[sources.image].uses |= uses;
    images.sources[sources.sampler].uses |= uses;
    all_uses |= uses;
    const auto access = isa::ImageAccess::from_bits(inst.imm);
    images.sources[sources.image].declared_type = declared_type(access);
    images.coherent |= access.coherent && access.verb == isa::ImageVerb::Store;
  }
  for (DescriptorSource& source : images.sources) {
    std::ranges::sort(source.partners);
    source.partners.erase(std::ranges::unique(source.partners).begin(), source.partners.end());
  }
  images.reads_and_writes = (all_uses & kUseFetch) && (all_uses & kUseWrite);
  images.coherent |= images.reads_and_writes;
  return {};
}

u32 ImageTracer::source_of(Value descriptor, RecipeWriter& writer, Recipe& recipe) {
  std::vector<DescriptorSource>& sources = recipe.images.sources;
  const u32 dwords = function_[descriptor].type.count;
  DescriptorSource source{.is_sampler = dwords == 4, .key_word = recipe.images.key_words};
  const auto table = std::ranges::find(tables_, descriptor, &Table::descriptor);
  if (const auto untraced = untraced_.find(descriptor.id); untraced != untraced_.end()) {
    if (untraced->second != 0) return untraced->second - 1;
    source.is_untraced = true;
    ++recipe.images.key_words;
    sources.push_back(std::move(source));
    untraced->second = static_cast<u32>(sources.size());
    return untraced->second - 1;
  }
  if (table != tables_.end()) {
    if (table->source != 0) return table->source - 1;
    table->source = static_cast<u32>(sources.size()) + 1;
    source.table = table->slice.table;
    source.table.first_operation = static_cast<u32>(recipe.operations.size());
    source.table.selector_temp = writer.write_input(source.table.selector);
    for (const Value value : table->slice.dependent) {
      if (const Value read = first_lane_read(function_, function_[value])) {
        writer.share(value, read);
      } else {
        writer.write(value);
      }
    }
    source.table.end_operation = static_cast<u32>(recipe.operations.size());
    for (const Operation& operation :
         std::span(recipe.operations).subspan(source.table.first_operation)) {
      source.table.loads |= operation.loads();
    }
  }
  for (u32 i = 0; i < dwords; ++i) source.temps[i] = recipe.temp(function_, descriptor, i);

  if (table != tables_.end()) {
    source.table.bounded_loads = find_bounded_loads(recipe, source);
    ++recipe.images.tables;
    // The shader must not take these for constants.
    recipe.temp_of[source.table.selector.id] = kNoTemp;
    for (const Value value : table->slice.dependent) recipe.temp_of[value.id] = kNoTemp;
  } else {
    const auto [known, is_new] = plain_sources_.try_emplace({source.temps, source.is_sampler},
                                                            static_cast<u32>(sources.size()));
    if (!is_new) return known->second;
  }
  recipe.images.key_words += source.is_table() ? kTableKeyWords : 1;
  sources.push_back(std::move(source));
  return static_cast<u32>(sources.size()) - 1;
}

}  // namespace relane::resources
