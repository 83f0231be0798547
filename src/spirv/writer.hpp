#pragma once

#include <initializer_list>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <string_view>
#include <vector>

#include "support/bits.hpp"
#include "support/small_vector.hpp"

namespace relane::spirv {

using Id = u32;
using Words = std::initializer_list<u32>;

/// A run of instructions.
class Section {
 public:
  [[gnu::always_inline]] void add(spv::Op op, Words operands, std::span<const u32> more = {}) {
    const size_t count = 1 + operands.size() + more.size();
    u32* out = extend(count);
    *out++ = static_cast<u32>(count << 16) | op;
    copy_words(more, copy_words(operands, out));
  }
  [[gnu::always_inline]] void add_result(spv::Op op, Id type, Id result, Words operands,
                                         std::span<const u32> more) {
    const size_t count = 3 + operands.size() + more.size();
    u32* out = extend(count);
    *out++ = static_cast<u32>(count << 16) | op;
    *out++ = type;
    *out++ = result;
    copy_words(more, copy_words(operands, out));
  }
  void add_named(spv::Op op, Words before, std::string_view name, std::span<const u32> after = {});

  /// Adds `count` words for the caller to fill in.
  u32* extend(size_t count) { return words_.extend(count); }
  size_t size() const { return words_.size(); }
  /// Makes room for `count` more words.
  void reserve(size_t count) { words_.reserve(size() + count); }
  void truncate(size_t size) { words_.truncate(size); }
  u32& operator[](size_t index) { return words_[index]; }
  std::span<const u32> words() const { return words_; }

 private:
  /// Most counts are constants, and then no loop is left.
  [[gnu::always_inline]] static u32* copy_words(std::span<const u32> words, u32* out) {
#pragma GCC unroll 4
    for (const u32 word : words) *out++ = word;
    return out;
  }

  SmallVector<u32, 128> words_;
};

/// A module's sections, ids, types and constants. It knows nothing of the IR.
class Writer {
 public:
  Writer();

  Id new_id() { return next_id_++; }
  Id last_id() const { return next_id_ - 1; }
  Id entry_point() const { return entry_point_; }

  void capability(spv::Capability capability);
  /// `name` must outlive the writer.
  void extension(std::string_view name);
  void execution_mode(spv::ExecutionMode mode, Words operands = {});
  /// An OpString, for OpLine to name.
  Id string(std::string_view text) {
    strings_.add_named(spv::OpString, {next_id_}, text);
    return new_id();
  }
  void decorate(Id target, spv::Decoration decoration, Words operands);
  void decorate(Id target, spv::Decoration decoration) {
    decorations_.add(spv::OpDecorate, {target, static_cast<u32>(decoration)});
  }
  void decorate_member(Id structure, u32 member, spv::Decoration decoration, Words operands = {});

  /// Equal requests share an id. A type that gets decorations needs distinct_type().
  Id type(spv::Op op, Words operands = {}) { return intern(op, 0, operands); }
  Id function_type(std::span<const Id> result_and_parameters) {
    return intern(spv::OpTypeFunction, 0, result_and_parameters);
  }
  Id distinct_type(spv::Op op, Words operands);
  Id pointer(spv::StorageClass storage, Id pointee) {
    return type(spv::OpTypePointer, {static_cast<u32>(storage), pointee});
  }
  Id constant(spv::Op op, Id type, Words operands = {}) { return intern(op, type, operands); }
  /// A constant that the caller asks for only once.
  Id distinct_constant(Id type, u32 bits) {
    globals_.add_result(spv::OpConstant, type, next_id_, {bits}, {});
    return new_id();
  }
  Id composite_constant(Id type, std::span<const Id> parts) {
    globals_.add_result(spv::OpConstantComposite, type, next_id_, {}, parts);
    return new_id();
  }
  /// A global variable, listed in the entry point's interface.
  Id variable(spv::StorageClass storage, Id pointee, Id initial = 0);

  /// The functions.
  Section& code() { return code_; }
  /// Appends an instruction with a result to the body.
  [[gnu::always_inline]] Id op(spv::Op op, Id type, Words operands,
                               std::span<const u32> more = {}) {
    code_.add_result(op, type, next_id_, operands, more);
    return new_id();
  }
  /// The commonest shape by far.
  Id binary(spv::Op op, Id type, Id x, Id y) {
    u32* const out = code_.extend(5);
    out[0] = 5U << 16 | op;
    out[1] = type;
    const Id result = out[2] = new_id();
    out[3] = x;
    out[4] = y;
    return result;
  }
  /// Likewise, from GLSL.std.450.
  [[gnu::always_inline]] Id glsl(u32 instruction, Id type, Words operands) {
    return glsl(instruction, type, std::span(operands));
  }
  [[gnu::always_inline]] Id glsl(u32 instruction, Id type, std::span<const u32> operands) {
    return op(spv::OpExtInst, type, {glsl_set(), instruction}, operands);
  }
  /// Likewise, without a result.
  [[gnu::always_inline]] void effect(spv::Op op, Words operands, std::span<const u32> more = {}) {
    code_.add(op, operands, more);
  }

  std::vector<u32> finish(spv::ExecutionModel model);

 private:
  Id intern(spv::Op op, Id result_type, std::span<const u32> operands);
  Id glsl_set() { return glsl_set_ != 0 ? glsl_set_ : glsl_set_ = new_id(); }

  Id next_id_ = 1;
  Id entry_point_;
  Id glsl_set_ = 0;
  SmallVector<spv::Capability> capabilities_;
  SmallVector<std::string_view> extensions_;
  SmallVector<Id> interface_;
  Section modes_;
  Section strings_;
  Section decorations_;
  Section globals_;
  Section code_;

  struct Interned {
    u32 hash = 0;
    /// One past where the instruction starts in `globals_`; zero in an empty bucket.
    u32 position = 0;
  };
  SmallVector<Interned, 64> interned_;
  u32 interned_count_ = 0;
};

}  // namespace relane::spirv
