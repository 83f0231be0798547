#include "resources/lower/image_specialiser.hpp"

#include <bit>
#include <cstring>

#include "ir/fault.hpp"
#include "isa/descriptors/image_components.hpp"
#include "resources/descriptor_map.hpp"
#include "resources/lower/field.hpp"
#include "resources/lower/heap_search.hpp"
#include "support/error.hpp"

namespace relane::resources {
namespace {

using ir::Op;
using ir::Value;

constexpr u32 kMostExtraAccesses = 1U << 14;

/// To and from the 16 bits of d16 data. Integers saturate.
Value narrowed(const BoundAccess& bound, Value value) {
  if (!bound.is_integer()) return bound.b.op(Op::FloatToHalf, value);
  return bound.b.bit_and(bound.saturated(value, 16), 0xffff);
}

Value widened(const BoundAccess& bound, Value half) {
  if (!bound.is_integer()) return bound.b.op(Op::HalfToFloat, half);
  return isa::is_signed(bound.format().number) ? bound.b.signed_field(half, 0, 16) : half;
}

}  // namespace

ImageSpecialiser::ImageSpecialiser(ir::Rewriter& rewriter, const Recipe& recipe,
                                   std::span<const u32> key, HeapGroups in_heap, const Host& host,
                                   Approximations& approximations, ImageBinder binder)
    : rewriter_(rewriter),
      b_(rewriter.builder()),
      recipe_(recipe),
      key_(key),
      in_heap_(std::move(in_heap)),
      host_(host),
      approximations_(approximations),
      binder_(std::move(binder)),
      accesses_left_(static_cast<u32>(recipe.images.accesses.size()) + kMostExtraAccesses) {}

void ImageSpecialiser::refuse(ErrorKind kind, std::string message) {
  if (!refusal_) refusal_ = Error{kind, std::move(message), b_.offset()};
}

FourValues ImageSpecialiser::zeroes() {
  const Value zero = b_.constant(0);
  return {zero, zero, zero, zero};
}

const std::vector<u32>& ImageSpecialiser::map_parts() {
  if (map_parts_.empty())
    map_parts_ = descriptor_map_parts(recipe_.images, host_.max_table_entries);
  return map_parts_;
}

Value ImageSpecialiser::read_map(u32 source, Value word) {
  return read_descriptor_map(b_, b_.add(word, map_parts()[source]));
}

ImageSpecialiser::TableEntry ImageSpecialiser::pick_entry(u32 source, const TableKey& key,
                                                          Value predicate) {
  last_entries_.resize(recipe_.images.sources.size());
  TableEntry& last_entry = last_entries_[source];
  if (last_entry.checked == predicate && b_.in_scope(last_entry.word)) return last_entry;

  const DescriptorTable& table = recipe_.images.sources[source].table;
  Value selector = rewriter_.mapped(table.selector);
  const Value lanes = table.first_of ? rewriter_.mapped(table.first_of) : ir::Builder::kTrue;
  if (!b_.in_scope(selector) || !b_.in_scope(lanes)) {
    refuse(ErrorKind::Unsupported, "a descriptor's index is worked out in a branch that has ended");
    return {b_.constant(0), b_.constant(kNoDescriptor)};
  }
  if (b_.type_of(selector) == ir::kBool) {
    selector = b_.select(selector, b_.constant(1), b_.constant(0));
  }
  if (table.first_of) selector = b_.op(Op::ReadFirst, lanes, selector);
  const Value stride = b_.constant(table.stride);
  const Value index = b_.op(Op::DivU, selector, stride);
  const Value last = b_.constant(map_parts()[source + 1] - map_parts()[source] - 1);
  Value place = b_.op(Op::MinU, index, last);
  // An index so large that scaling it overflowed may land between two entries.
  if (key.goes_on && !std::has_single_bit(table.stride)) {
    place = b_.select(b_.eq(b_.op(Op::RemU, selector, stride), 0), place, last);
  }
  const Value word = read_map(source, place);
  const auto report = [&](FaultKind kind, u32 mark) {
    ir::report_fault(b_, kind, b_.bit_and(predicate, b_.eq(word, mark)), index);
  };
  if (key.goes_on) report(FaultKind::IndexPastTable, kPastTable);
  if (key.has_unusable) report(FaultKind::UnusableDescriptor, kUnusableDescriptor);
  return last_entry = {index, word, predicate};
}

ImageSpecialiser::TableEntry ImageSpecialiser::find_in_heap(u32 source, Value words,
                                                            Value predicate) {
  last_entries_.resize(recipe_.images.sources.size());
  TableEntry& last_entry = last_entries_[source];
  if (last_entry.checked == predicate && b_.in_scope(last_entry.word)) return last_entry;
  const Value place = search_heap(
      b_, {words, predicate, read_map(source, b_.constant(0)), read_map(source, b_.constant(1))});
  const Value first = b_.component(words, 0);
  ir::report_fault(b_, FaultKind::UnusableDescriptor,
                   b_.bit_and(predicate, b_.eq(place, kUnusableDescriptor)), first);
  return last_entry = {first, place, predicate};
}

/// Calls `lower` for each descriptor that the source may give, under a branch if there are several.
/// `descriptor` is the value in the old function.
template <typename Lower>
FourValues ImageSpecialiser::with_descriptor(u32 source, Value descriptor, Value predicate,
                                             Lower lower) {
  const DescriptorSource& from = recipe_.images.sources[source];
  const auto in_heap = in_heap_.find(source);
  TableKey table;
  if (from.is_table()) std::memcpy(static_cast<void*>(&table), &key_[from.key_word], sizeof table);
  const bool is_out_of_reach = table.gpu_owned || unresolved_.contains(source);
  if (in_heap == in_heap_.end() && is_out_of_reach) {
    refuse(ErrorKind::Unsupported,
           "only the GPU can find this T# or S#, so the draw must be resolved with a heap");
  } else if (in_heap != in_heap_.end() && !is_out_of_reach && !from.is_table()) {
    refuse(ErrorKind::InvalidInput, "the key is damaged");
  }
  if (refusal_) return zeroes();
  if (!from.is_table() && !is_out_of_reach) {
    return lower(PickedDescriptor{.source = source,
                                  .key = key_[from.key_word],
                                  .element = b_.constant(0),
                                  .map_part = map_parts()[source]});
  }

  const Value words = rewriter_.mapped(descriptor);
  std::vector<DescriptorGroup> groups;
  for (u32 group = 0; group < TableKey::kMostGroups && table.lengths[group] != 0; ++group)
    groups.push_back({table.keys[group], table.lengths[group]});
  if (in_heap != in_heap_.end()) groups = in_heap->second;
  const auto [index, entry, checked] = in_heap != in_heap_.end()
                                           ? find_in_heap(source, words, predicate)
                                           : pick_entry(source, table, predicate);
  FourValues result = zeroes();
  const auto branch = [&](Value condition, const PickedDescriptor& picked) {
    b_.begin_if(condition);
    const FourValues values = lower(picked);
    b_.end_if();
    for (u32 i = 0; i < 4; ++i) result[i] = b_.phi(values[i], result[i]);
  };
  for (u32 group = 0; group < groups.size() && !refusal_; ++group) {
    PickedDescriptor picked{source, groups[group].key, group, groups[group].length, {}, index,
                            words};
    if (indexes_descriptors(host_)) {
      picked.element = b_.bit_and(entry, low_mask(kMapGroupShift));
      branch(b_.eq(b_.shr(entry, kMapGroupShift), group), picked);
      continue;
    }
    for (u32 element = 0; element < picked.count && !refusal_; ++element) {
      picked.element = b_.constant(element);
      branch(b_.eq(entry, group << kMapGroupShift | element), picked);
    }
  }
  return result;
}

Result<FourValues> ImageSpecialiser::lower_bound_access(BoundAccess bound) {
  if (accesses_left_ == 0) {
    refuse(ErrorKind::LimitExceeded,
           "the tables of descriptors need more than 16384 extra copies of image accesses");
    return zeroes();
  }
  --accesses_left_;
  if (const isa::RefusedField refused = bound.key().refused()) {
    return fail(ErrorKind::Unsupported, "{}", isa::refusal_of(refused));
  }
  if (bound.type() < isa::ImageType::D1) return zeroes();
  if (bound.format().data == isa::DataFormat::Fmask && bound.access.verb == isa::ImageVerb::Load) {
    FourValues identity = zeroes();
    identity[0] = b_.constant(isa::kIdentityFmask);
    return bound.swizzled(identity);
  }

  if (bound.key().is_sliced()) {
    const isa::Bits field = isa::tsharp::BASE_ARRAY.on(bound.arch);
    bound.first_slice = field_of(b_, bound.word_of(bound.image, field.dword), field);
  }
  if (bound.access.has_sampler()) {
    if (bound.sampler_key().force_srgb && isa::has_srgb_twin(bound.format().data)) {
      ImageKey as_srgb = bound.key();
      as_srgb.number_format = static_cast<u32>(isa::NumberFormat::Srgb);
      bound.image.key = as_srgb.bits();
    }
  }
  if (bound.access.d16 && bound.access.writes()) {
    FourValues data = bound.split(bound.extra);
    for (Value& value : data) value = widened(bound, value);
    bound.extra = b_.compose(data);
  }
  Result<FourValues> values =
      bound.access.has_sampler() ? lower_sampling(bound) : lower_texel_access(bound);
  for (u32 i = 0; values && bound.access.d16 && i < 4; ++i)
    (*values)[i] = narrowed(bound, (*values)[i]);
  return values;
}

const ImageAccessSources& ImageSpecialiser::sources_of(Value old) {
  const std::vector<ImageAccessSources>& accesses = recipe_.images.accesses;
  while (accesses[next_access_].access != old) ++next_access_;
  return accesses[next_access_];
}

Value ImageSpecialiser::lower(Value old, Value is_present) {
  const ImageAccessSources& sources = sources_of(old);
  ir::Inst inst = rewriter_.mapped_inst(old);
  // What stands in for a null T# may be read, which needs no branch.
  if (isa::ImageAccess::from_bits(inst.imm).writes())
    inst.args[0] = b_.bit_and(inst.args[0], is_present);
  BoundAccess bound{.b = b_,
                    .binder = binder_,
                    .host = host_,
                    .approximations = approximations_,
                    .arch = recipe_.arch,
                    .coherent = recipe_.images.coherent,
                    .access = isa::ImageAccess::from_bits(inst.imm),
                    .predicate = inst.args[0],
                    .address = inst.args[2],
                    .extra = inst.args[3],
                    .rewriter = &rewriter_,
                    .unspecialised_address = rewriter_.source()[old].args[2]};

  std::optional<Error> obstacle;
  const auto lower_or_report = [&] {
    Result<FourValues> values = lower_bound_access(bound);
    if (values) return *values;
    if (approximations_.make(Approximation::BlankImages)) return zeroes();
    if (!obstacle) obstacle = std::move(values.error());
    if (const Value index =
            bound.image.table_index ? bound.image.table_index : bound.sampler.table_index) {
      ir::report_fault(b_, FaultKind::UnusableDescriptor, bound.predicate, index);
    }
    return zeroes();
  };
  const auto& descriptors = rewriter_.source()[rewriter_.source()[old].args[1]].args;
  FourValues result = with_descriptor(
      sources.image, descriptors[0], bound.predicate, [&](const PickedDescriptor& image) {
        bound.image = image;
        if (!bound.access.has_sampler()) return lower_or_report();
        return with_descriptor(sources.sampler, descriptors[1], bound.predicate,
                               [&](const PickedDescriptor& sampler) {
                                 bound.sampler = sampler;
                                 return lower_or_report();
                               });
      });
  // Any entry of a table or a heap may be one that is never used.
  const bool is_sure = !bound.image.table_index && !bound.sampler.table_index;
  if (obstacle && is_sure && !refusal_) {
    refusal_ = *std::move(obstacle);
    refusal_->offset = b_.offset();
    if (refusal_->approximation.empty())
      refusal_->approximation = name_of(Approximation::BlankImages);
  }
  for (Value& value : result) value = b_.select(is_present, value, b_.constant(0));
  return b_.compose(result);
}

}  // namespace relane::resources
