#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "ir/function.hpp"
#include "relane/relane.hpp"
#include "spirv/writer.hpp"
#include "support/approximations.hpp"

namespace relane::spirv {

/// The SPIR-V type that an IR value is seen as. A Bool has only the first.
enum class View : u8 {
  Uint,
  Float,
  /// A B64 as two words. On a host without Int64 that is its Uint view too.
  Pair,
};

/// What the translation of one instruction works with: the writer, and the ids of the IR's values
/// in whichever view is asked for, cast on demand.
class Emitter {
 public:
  Emitter(const ir::Function& source, const EmitOptions& target, Approximations& allowed,
          Module& result);

  const ir::Function& function;
  const Host& host;
  const Layout& layout;
  Approximations& approximations;
  /// For reflection. `spirv` is filled last.
  Module& module;
  Writer writer;
  /// The word of shared memory in which the workgroup votes, once there is one.
  Id vote_word = 0;

  [[gnu::always_inline]] Id type(ir::Type type, View view = View::Uint) {
    if (type.count != 1) return vector_type(type, view);
    Id& id = scalar_types_[static_cast<u8>(type.scalar)][static_cast<u8>(view)];
    return id != 0 ? id : id = scalar_type(type.scalar, view);
  }
  Id bool_type() { return type(ir::kBool); }
  Id uint_type(u32 count = 1) { return type(ir::vector_of(ir::kB32, count)); }
  Id float_type(u32 count = 1) { return type(ir::vector_of(ir::kB32, count), View::Float); }
  Id uint_constant(u32 bits) {
    if (bits >= small_constants_.size())
      return writer.constant(spv::OpConstant, uint_type(), {bits});
    Id& id = small_constants_[bits];
    return id != 0 ? id : id = writer.distinct_constant(uint_type(), bits);
  }

  [[gnu::always_inline]] Id get(ir::Value value, View view = View::Uint) {
    const Record& record = records_[value];
    if (record.id != 0 && record.view == view) [[likely]]
      return record.id;
    return convert(value, view);
  }
  /// The view in which `value` needs no cast; none for a constant, which never needs one.
  std::optional<View> own_view(ir::Value value) const {
    const Record& record = records_[value];
    return record.id == 0 || record.is_constant ? std::nullopt : std::optional(record.view);
  }
  void define(ir::Value value, Id id, View view = View::Uint) {
    records_[value] = {.id = id, .view = view};
  }

  /// The same in the Uint view, for a value that nothing has asked for yet.
  void define_uint(ir::Value value, Id id) { records_[value].id = id; }

  /// An input variable of the built-in's own type, declared on first use, and loaded.
  Id load_builtin(spv::BuiltIn builtin, Id type);

  /// Notes that the device needs `feature`; refuses if the host lacks it.
  void require(Feature feature) {
    module.features.add(feature);
    if (!host.features.has(feature)) refuse_for_lack_of(feature);
  }
  /// Whether the host has `feature`. If so, notes that the module relies on it.
  bool rely_on(Feature feature) {
    if (host.features.has(feature)) module.features.add(feature);
    return host.features.has(feature);
  }
  /// A driver that runs on a CPU compiles many barriers of a workgroup very slowly.
  bool has_many_wave_barriers();
  /// Requires what this stage needs in order to write to buffers and images.
  void require_stores();
  /// No module comes out; the error names the current guest instruction. The first one counts.
  void refuse(std::string message, ErrorKind kind = ErrorKind::Unsupported);
  const std::optional<Error>& refusal() const { return refusal_; }
  void set_current(ir::Value value) { current_ = value; }
  /// The offset of the guest instruction that `value` is for. A routine is told it by its caller.
  Id guest_offset(ir::Value value) {
    return caller_offset_ != 0 ? caller_offset_ : uint_constant(function.offsets[value.id]);
  }
  void set_caller_offset(Id parameter) { caller_offset_ = parameter; }

  /// Starts a block. A cast made in it is reused until the matching close_scope().
  void label(Id id);
  Id current_label() const { return label_; }
  u32 open_scope();
  void close_scope(u32 outer);

 private:
  struct Record {
    Id id = 0;
    Id cast = 0;
    u32 cast_scope = 0;
    View view = View::Uint;
    View cast_view = View::Uint;
    bool is_constant = false;
    /// With no padding, a record is cleared in whole words.
    u8 unused = 0;
  };

  [[gnu::noinline]] Id scalar_type(ir::Scalar scalar, View view);
  [[gnu::noinline]] Id vector_type(ir::Type type, View view);
  void refuse_for_lack_of(Feature feature);
  Id convert(ir::Value value, View view);
  Id constant_in(ir::Value value, View view);

  ir::ValueMap<Record> records_;
  std::array<std::array<Id, 3>, 4> scalar_types_{};
  std::array<Id, 33> small_constants_{};
  std::vector<std::pair<spv::BuiltIn, Id>> builtins_;
  SmallVector<u8> scope_open_{1};
  u32 scope_ = 0;
  Id label_ = 0;
  Id caller_offset_ = 0;
  std::optional<bool> has_many_wave_barriers_;
  ir::Value current_;
  std::optional<Error> refusal_;
};

}  // namespace relane::spirv
