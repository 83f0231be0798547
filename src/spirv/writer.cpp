#include "spirv/writer.hpp"

#include <algorithm>

namespace relane::spirv {
namespace {

constexpr u32 kSpirvVersion = 0x00010500;

template <typename T>
void add_once(SmallVector<T>& items, T item) {
  if (std::find(items.begin(), items.end(), item) == items.end()) items.push_back(item);
}

}  // namespace

void Section::add_named(spv::Op op, Words before, std::string_view name,
                        std::span<const u32> after) {
  const size_t name_words = name.size() / 4 + 1;
  const size_t count = 1 + before.size() + name_words + after.size();
  u32* out = extend(count);
  *out++ = static_cast<u32>(count << 16) | op;
  out = std::copy(before.begin(), before.end(), out);
  out[name_words - 1] = 0;
  std::ranges::copy(name, reinterpret_cast<char*>(out));
  std::copy(after.begin(), after.end(), out + name_words);
}

Writer::Writer() : entry_point_(new_id()), capabilities_{spv::CapabilityShader}, interned_(64) {}

void Writer::capability(spv::Capability capability) { add_once(capabilities_, capability); }

void Writer::extension(std::string_view name) { add_once(extensions_, name); }

void Writer::execution_mode(spv::ExecutionMode mode, Words operands) {
  modes_.add(spv::OpExecutionMode, {entry_point_, static_cast<u32>(mode)}, operands);
}

void Writer::decorate(Id target, spv::Decoration decoration, Words operands) {
  decorations_.add(spv::OpDecorate, {target, static_cast<u32>(decoration)}, operands);
}

void Writer::decorate_member(Id structure, u32 member, spv::Decoration decoration, Words operands) {
  decorations_.add(spv::OpMemberDecorate, {structure, member, static_cast<u32>(decoration)},
                   operands);
}

Id Writer::distinct_type(spv::Op op, Words operands) {
  globals_.add(op, {next_id_}, operands);
  return new_id();
}

Id Writer::variable(spv::StorageClass storage, Id pointee, Id initial) {
  const Id pointer_type = pointer(storage, pointee);
  globals_.add(spv::OpVariable, {pointer_type, next_id_, static_cast<u32>(storage)},
               std::span(&initial, initial != 0 ? 1 : 0));
  interface_.push_back(next_id_);
  return new_id();
}

[[gnu::noinline]] Id Writer::intern(spv::Op op, Id result_type, std::span<const u32> operands) {
  const u32 id_index = result_type != 0 ? 2 : 1;
  const u32 first_word = static_cast<u32>((id_index + 1 + operands.size()) << 16) | op;
  u32 hash = first_word + (result_type << 8);
  for (const u32 word : operands) hash = hash * 0x9e3779b1U + word;
  hash *= 0x9e3779b1U;

  const auto bucket_after = [&](u32 bucket) { return (bucket + 1) & (interned_.size() - 1); };
  auto bucket = bucket_after(hash >> 12);
  for (; interned_[bucket].position != 0; bucket = bucket_after(bucket)) {
    if (interned_[bucket].hash != hash) continue;
    const u32* found = &globals_[interned_[bucket].position - 1];
    if (found[0] == first_word && (result_type == 0 || found[1] == result_type) &&
        std::equal(operands.begin(), operands.end(), found + id_index + 1)) {
      return found[id_index];
    }
  }
  interned_[bucket] = {hash, static_cast<u32>(globals_.size()) + 1};
  if (result_type != 0) {
    globals_.add(op, {result_type, next_id_}, operands);
  } else {
    globals_.add(op, {next_id_}, operands);
  }

  if (size_t{++interned_count_} * 2 > interned_.size()) {
    const auto old = std::move(interned_);
    interned_.assign(old.size() * 4, {});
    for (const Interned& entry : old) {
      if (entry.position == 0) continue;
      bucket = bucket_after(entry.hash >> 12);
      while (interned_[bucket].position != 0) bucket = bucket_after(bucket);
      interned_[bucket] = entry;
    }
  }
  return new_id();
}

std::vector<u32> Writer::finish(spv::ExecutionModel model) {
  const bool device_addresses =
      std::find(capabilities_.begin(), capabilities_.end(),
                spv::CapabilityPhysicalStorageBufferAddresses) != capabilities_.end();
  Section head;
  for (const spv::Capability capability : capabilities_) {
    head.add(spv::OpCapability, {static_cast<u32>(capability)});
  }
  for (const std::string_view name : extensions_) head.add_named(spv::OpExtension, {}, name);
  if (glsl_set_ != 0) head.add_named(spv::OpExtInstImport, {glsl_set_}, "GLSL.std.450");
  const spv::AddressingModel addressing =
      device_addresses ? spv::AddressingModelPhysicalStorageBuffer64 : spv::AddressingModelLogical;
  head.add(spv::OpMemoryModel, {static_cast<u32>(addressing), spv::MemoryModelGLSL450});
  head.add_named(spv::OpEntryPoint, {static_cast<u32>(model), entry_point_}, "main", interface_);

  const std::initializer_list<const Section*> sections{&head,         &modes_,   &strings_,
                                                       &decorations_, &globals_, &code_};
  const Words header{spv::MagicNumber, kSpirvVersion, 0, next_id_, 0};
  size_t size = header.size();
  for (const Section* section : sections) size += section->size();
  std::vector<u32> words;
  words.reserve(size);
  words.assign(header);
  for (const Section* section : sections) {
    words.insert(words.end(), section->words().begin(), section->words().end());
  }
  return words;
}

}  // namespace relane::spirv
