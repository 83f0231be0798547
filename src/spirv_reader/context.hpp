// What the parts of the reader share. Every SPIR-V value, however nested, is a flat list of IR
// scalars, and a variable is a run of cells that each hold one.
//
// The first error sticks. After it, every call still gives something of the shape that was asked
// for, so that an instruction's reader need not check, and the walk stops at the next instruction.
#pragma once

#include <functional>
#include <map>

#include "ir/access.hpp"
#include "ir/builder.hpp"
#include "spirv_reader/module.hpp"
#include "spirv_reader/reader.hpp"
#include "support/error.hpp"
#include "usc/lane_exchange.hpp"
#include "usc/textures.hpp"

namespace relane::spirv_reader {

using ir::Op;
using ir::Value;
using Values = std::vector<Value>;

/// The most scalars in one value or variable.
inline constexpr u32 kMaxScalars = 4096;
/// For each invocation.
inline constexpr u32 kMaxScratchBytes = 1 << 18;

/// The first two cells say whether the lane has become a helper, and whether by OpKill.
inline constexpr u32 kDemotedCell = 0;
inline constexpr u32 kKilledCell = 1;

struct Type {
  spv::Op kind = spv::Op::OpNop;
  /// Of a number or a Bool. A device address is a B64, and an image or a sampler is the number of
  /// its first shared register.
  ir::Type scalar;
  bool is_float = false;
  bool is_signed = false;
  /// An 8-bit integer, in the low bits of a B32. It can only be loaded, stored and converted.
  bool is_byte = false;
  /// Of a vector, matrix, array or pointer.
  Id element = 0;
  /// Elements or members.
  u32 count = 0;
  std::span<const Id> members;
  /// Scalars in all; more than kMaxScalars if no value can have this type.
  u32 size = kMaxScalars + 1;
  u32 depth = 0;
  /// In shared or scratch memory, where nothing is padded. Too many for either if it has no size.
  u32 words = kMaxScratchBytes;

  bool is_scalar() const { return scalar != ir::kVoid; }
  Id part(u32 index) const { return index < members.size() ? members[index] : element; }
};

/// Where a pointer points, but for the part that is known only as the shader runs.
struct Place {
  Id pointee = 0;
  /// Cells, if none.
  std::optional<ir::Space> space;
  /// The first cell of each thing that the pointer may turn out to name.
  std::vector<u32> cells;

  BufferBinding binding;
  /// None for an array of no stated size.
  u32 descriptors = 1;
  /// What the pointee is, or is an array of, if it is an image or a sampler.
  std::optional<usc::Content> opaque;
  /// The next index picks a descriptor.
  bool at_descriptor_array = false;
  bool coherent = false;
  u32 matrix_stride = 0;
  bool row_major = false;

  bool is_packed() const { return space == ir::Space::Shared || space == ir::Space::Scratch; }
};

struct Entry {
  Id type = 0;
  /// For a pointer, its cell or byte offset or address, and then its descriptor's element. An
  /// address has only element 0, and reaches nothing with another.
  Values values;
  std::optional<Place> place;
};

class Context {
 public:
  Context(const Module& source, const usc::Options& chosen);

  const Module& module;
  const usc::Options& options;
  ir::Builder b;
  ReadShader shader;
  usc::Textures textures;
  usc::LaneExchange lanes;
  Values cells;
  /// For each cell of a global variable, whether anything stores to it.
  std::vector<bool> stored;
  /// The ids defined so far, in regions still open, that later blocks may use.
  std::vector<Id> leaving;
  /// By cell, what the input variables start as.
  std::map<u32, Value> inputs;
  /// By type: whether a variable of it goes in scratch memory.
  std::vector<bool> needs_scratch;
  /// Of the variables in scratch and shared memory.
  std::map<Id, u32> offsets;
  /// A killed lane goes on as a helper, because its quad may still take derivatives.
  bool survives_kills = false;

  bool is(ir::HostStage stage) const { return b.function().header.stage == stage; }
  /// False in a lane that goes on past the branch that was to keep its indices in range.
  Value is_sound() { return survives_kills ? b.bit_not(cells[kKilledCell]) : ir::Builder::kTrue; }

  /// Makes `inst` the one that errors and new IR belong to.
  void visit(const Instruction& inst);
  /// Counts work against a limit, since inlining can multiply it.
  void spend(size_t work);

  bool failed() const { return error_.has_value(); }
  const Error& error() const { return *error_; }
  template <typename... Args>
  void fail(ErrorKind kind, fmt::format_string<Args...> format, Args&&... args) {
    if (!error_) set_error(relane::fail(kind, format, std::forward<Args>(args)...).value());
  }
  /// Fails as malformed unless `holds`, which it returns.
  bool require(bool holds, std::string_view otherwise);
  void refuse(std::string_view what);

  void define_type(Id id, const Type& type);
  bool has_type(Id id) const { return id < type_numbers_.size() && type_numbers_[id] != 0; }
  const Type& type(Id id);
  /// The types of a value's scalars.
  std::vector<ir::Type> scalars_of(Id type);
  /// How many of a composite's scalars come before part `index`.
  u32 first_scalar(const Type& composite, u32 index);
  Values undefined(Id type);

  /// Gives the current instruction its result, which must be of its type.
  void define(Values values);
  void define(Id id, Entry entry);
  Entry& entry(Id id) { return entries_[id < entries_.size() ? id : 0]; }
  const Entry& use(Id id);
  /// Never empty.
  Values values(Id id);
  /// Exactly `count`; a lone scalar is repeated.
  Values values(Id id, size_t count);
  /// The first `count`, each a B32.
  Values words(Id id, size_t count);
  Value scalar(Id id, ir::Type type);
  u32 constant(Id id);

  /// As the builder's, but it checks types, and contracts a multiply and an add where allowed.
  Value op(Op op, Value x, Value y = {}, Value z = {}, Value w = {});
  Value op(ir::Inst inst);
  bool same_types(std::span<const Value> x, std::span<const Value> y) const;

 private:
  void set_error(Error error);
  bool well_typed(const ir::Inst& inst) const;
  void append_scalars(Id type, std::vector<ir::Type>& out);

  std::vector<Type> types_;
  std::vector<u32> type_numbers_;
  std::vector<Entry> entries_;
  Instruction current_;
  bool exact_ = false;
  size_t work_ = 0;
  std::optional<Error> error_;
};

/// Each of these returns false if the instruction is not its kind.
bool read_declaration(Context& c, const Instruction& inst);
bool read_arithmetic(Context& c, const Instruction& inst);
bool read_composite(Context& c, const Instruction& inst);
bool read_memory(Context& c, const Instruction& inst);
bool read_image_instruction(Context& c, const Instruction& inst);
bool read_fragment_instruction(Context& c, const Instruction& inst);
bool read_subgroup_instruction(Context& c, const Instruction& inst);
void read_extended(Context& c, const Instruction& inst);
/// Any instruction that does not branch or call.
void read_instruction(Context& c, const Instruction& inst);

/// Reads the entry point's body.
void read_body(Context& c, Id function);

/// Fills in `needs_scratch`, once the types are read.
void find_scratch_types(Context& c);
Entry use_pointer(Context& c, Id id);
/// As a load, with `content(cell)` for what each cell holds.
Values load_cells(Context& c, const Entry& pointer, const std::function<Value(u32)>& content);
void store_through(Context& c, const Entry& pointer, const Values& values);

/// What an input variable holds at the start.
Values load_input(Context& c, Id variable, Id type);
/// Writes out what an output variable holds at the end.
void store_output(Context& c, Id variable);

/// Whether a lane that the module kills may be needed for a derivative.
bool derives_after_kills(const Module& module);
void demote(Context& c);
/// In pixels, from the pixel's corner.
Value sample_position(Context& c, Value sample, u32 axis);
/// The InterpolateAt functions of GLSL.std.450.
Values interpolate_at(Context& c, u32 function, Id pointer, Id where);
/// None if it is not about subgroups.
Value subgroup_built_in(Context& c, spv::BuiltIn built_in, u32 component);

/// Division and conversions, where an operand or the result is a 64-bit integer.
Value read_wide_arithmetic(Context& c, spv::Op opcode, Value x, Value y);

Values split_into_words(Context& c, const Values& values);
Value determinant(Context& c, Id matrix);
Values inverse(Context& c, Id matrix);
Value dot(Context& c, std::span<const Value> x, std::span<const Value> y);

}  // namespace relane::spirv_reader
