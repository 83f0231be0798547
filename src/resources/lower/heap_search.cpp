#include "resources/lower/heap_search.hpp"

#include "ir/fault.hpp"
#include "ir/memory.hpp"
#include "relane/heap.hpp"
#include "resources/heap_layout.hpp"
#include "resources/lower/field.hpp"

namespace relane::resources {
namespace {

using ir::Op;
using ir::Value;
using EightWords = std::array<Value, 8>;

struct HashInShader {
  ir::Builder& b;

  Value add(Value x, Value y) const { return b.add(x, y); }
  std::array<Value, 2> multiply(Value x, Value y) const {
    return {b.mul(x, y), b.op(Op::MulHighU, x, y)};
  }
  Value mix(Value x) const {
    x = b.mul(b.bit_xor(x, b.shr(x, 15)), kHeapMixer);
    return b.bit_xor(x, b.shr(x, 15));
  }
};

Value read_heap(ir::Builder& b, Value word, u32 count = 1) {
  const ir::Access access{.space = ir::Space::Storage,
                          .align_log2 = static_cast<u8>(count == 1 ? 2 : 4),
                          .buffer = ir::kDescriptorHeapBuffer};
  return ir::load(b, access, ir::vector_of(ir::kB32, count), ir::Builder::kTrue, b.shl(word, 2));
}

/// The first `count`, and then zeroes.
EightWords words_in(ir::Builder& b, Value vector) {
  EightWords words;
  for (u32 i = 0; i < words.size(); ++i)
    words[i] = i < b.type_of(vector).count ? b.component(vector, i) : b.constant(0);
  return words;
}

void record_miss(ir::Builder& b, Value misses, Value hash, bool is_sampler,
                 const EightWords& words) {
  using Kind = MissingDescriptor::Kind;
  const ir::Access plain{
      .space = ir::Space::Storage, .align_log2 = 2, .buffer = ir::kMissingDescriptorsBuffer};
  ir::Access claim = plain;
  claim.atomic = ir::AtomicOp::CompareSwap;
  ir::report_fault(b, FaultKind::MissingDescriptor, misses, b.pack(words[0], words[1]));
  b.begin_if(misses);
  const Value record =
      b.mul(b.bit_and(hash, kMissingDescriptorRecords - 1), u32{sizeof(MissingDescriptor)});
  const Value kind = b.constant(static_cast<u32>(is_sampler ? Kind::Sampler : Kind::Image));
  const Value owner = ir::atomic(b, claim, ir::Builder::kTrue, record, kind, b.constant(0));
  const Value is_first = b.eq(owner, 0);
  for (u32 i = 0; i < words.size(); i += 4)
    ir::store(b, plain, is_first, b.add(record, 4 + 4 * i),
              b.compose(std::span(words).subspan(i, 4)));
  b.end_if();
}

}  // namespace

Value search_heap(ir::Builder& b, const HeapSearch& search) {
  const u32 dwords = b.type_of(search.descriptor).count;
  const bool is_sampler = dwords == 4;
  EightWords words = words_in(b, search.descriptor);
  Value is_null = ir::Builder::kFalse;
  if (is_sampler) {
    words[3] = b.bit_and(words[3], ~isa::ssharp::DERIV_ADJUST_VALUES.mask());
  } else {
    is_null =
        b.below(field_of(b, words[3], isa::tsharp::TYPE), static_cast<u32>(isa::ImageType::D1));
  }

  const Value set = search.set_offset;
  const EightWords keys = words_in(b, read_heap(b, set, 8));
  const Value mask = read_heap(b, b.add(set, kHeapMaskWord));
  const Value descriptors = read_heap(b, b.add(set, kHeapDescriptorsWord));
  const std::array<Value, 2> hashes = heap_hashes(HashInShader{b}, words, keys);
  Value number = b.constant(0);
  Value is_found = ir::Builder::kFalse;
  for (const Value hash : hashes) {
    const Value bucket = b.bit_and(hash, mask);
    const Value candidate = read_heap(b, b.add(b.add(set, kHeapBucketsWord), bucket));
    const EightWords held =
        words_in(b, read_heap(b, b.add(descriptors, b.shl(candidate, 3)), dwords));
    Value differences = b.constant(0);
    for (u32 i = 0; i < dwords; ++i)
      differences = b.bit_or(differences, b.bit_xor(held[i], words[i]));
    const Value matches = b.eq(differences, 0);
    number = b.select(matches, candidate, number);
    is_found = b.bit_or(is_found, matches);
  }
  const Value misses = b.bit_not(b.bit_or(is_found, is_null));
  record_miss(b, b.bit_and(search.predicate, misses), hashes[0], is_sampler, words);
  const Value place = read_heap(b, b.add(search.places_offset, number));
  return b.select(is_found, place, b.constant(kNoDescriptor));
}

}  // namespace relane::resources
