#include "spirv_reader/context.hpp"

#include <algorithm>

namespace relane::spirv_reader {

Context::Context(const Module& source, const usc::Options& chosen)
    : module(source),
      options(chosen),
      b({}, static_cast<u32>(source.instructions().size())),
      textures(b, shader.registers, chosen.temporaries),
      lanes(b),
      cells(2, ir::Builder::kFalse),
      types_(1),
      type_numbers_(source.id_bound()),
      entries_(source.id_bound()) {
  // References to types stay good while more are defined.
  types_.reserve(1 +
                 std::count_if(source.instructions().begin(), source.instructions().end(),
                               [](const Instruction& inst) { return inst.result && !inst.type; }));
}

void Context::visit(const Instruction& inst) {
  current_ = inst;
  exact_ = module.decoration(inst.result, spv::Decoration::NoContraction).has_value();
  b.set_offset(inst.offset);
  spend(1 + inst.size());
}

void Context::spend(size_t work) {
  constexpr size_t kMaxWork = size_t{1} << 23;
  constexpr u32 kMaxInstructions = 1 << 19;
  work_ += work;
  if (work_ > kMaxWork || b.function().size() > kMaxInstructions) {
    fail(ErrorKind::LimitExceeded, "the shader is too large once its calls are inlined");
  }
}

void Context::set_error(Error error) {
  error.offset = current_.offset;
  error.instruction = fmt::format("SPIR-V opcode {}", static_cast<u32>(current_.opcode));
  error_ = std::move(error);
}

bool Context::require(bool holds, std::string_view otherwise) {
  if (!holds) fail(ErrorKind::InvalidInput, "{}", otherwise);
  return holds;
}

void Context::refuse(std::string_view what) {
  fail(ErrorKind::Unsupported, "the SPIR-V reader does not support {}", what);
}

void Context::define_type(Id id, const Type& type) {
  constexpr u32 kMaxDepth = 32;
  if (type.depth > kMaxDepth) fail(ErrorKind::LimitExceeded, "types nest over {} deep", kMaxDepth);
  if (failed() || !require(type_numbers_[id] == 0, "a type is declared in a function")) return;
  type_numbers_[id] = static_cast<u32>(types_.size());
  types_.push_back(type);
}

const Type& Context::type(Id id) {
  const u32 number = id < type_numbers_.size() ? type_numbers_[id] : 0;
  if (number == 0) fail(ErrorKind::InvalidInput, "%{} is not a type", id);
  return types_[number];
}

void Context::append_scalars(Id id, std::vector<ir::Type>& out) {
  const Type& whole = type(id);
  if (whole.is_scalar()) out.push_back(whole.scalar);
  for (u32 i = 0; i < whole.count; ++i) append_scalars(whole.part(i), out);
}

std::vector<ir::Type> Context::scalars_of(Id id) {
  if (type(id).size > kMaxScalars) refuse("a value that is opaque or has over 4096 scalars");
  if (failed()) return {ir::kB32};
  std::vector<ir::Type> scalars;
  append_scalars(id, scalars);
  spend(scalars.size());
  return scalars;
}

u32 Context::first_scalar(const Type& composite, u32 index) {
  if (!require(index < composite.count, "an index is out of bounds")) return 0;
  if (composite.members.empty()) return index * type(composite.element).size;
  spend(index);
  u32 first = 0;
  for (const Id member : composite.members.first(index)) first += type(member).size;
  return first;
}

Values Context::undefined(Id id) {
  Values values;
  for (const ir::Type scalar : scalars_of(id)) values.push_back(b.undef(scalar));
  return values;
}

bool Context::same_types(std::span<const Value> x, std::span<const Value> y) const {
  return std::equal(x.begin(), x.end(), y.begin(), y.end(),
                    [&](Value p, Value q) { return b.type_of(p) == b.type_of(q); });
}

void Context::define(Values values) {
  const std::vector<ir::Type> wanted = scalars_of(current_.type);
  require(std::equal(values.begin(), values.end(), wanted.begin(), wanted.end(),
                     [&](Value value, ir::Type scalar) { return b.type_of(value) == scalar; }),
          "a result does not have its declared type");
  define(current_.result, {current_.type, std::move(values)});
}

void Context::define(Id id, Entry entry) {
  if (failed()) return;
  spend(entry.values.size() + (entry.place ? entry.place->cells.size() : 0));
  entries_[id] = std::move(entry);
  if (module.leaves_its_block(id)) leaving.push_back(id);
}

const Entry& Context::use(Id id) {
  const Entry& found = entry(id);
  spend(found.values.size());
  if (found.values.empty() || !std::all_of(found.values.begin(), found.values.end(),
                                           [&](Value value) { return b.in_scope(value); })) {
    fail(ErrorKind::InvalidInput, "%{} has no value where it is used", id);
  }
  return failed() ? entries_[0] : found;
}

Values Context::values(Id id) {
  const Entry& found = use(id);
  if (found.place && found.place->space != ir::Space::Global) refuse("a pointer as a value");
  if (failed()) return {b.undef(ir::kB32)};
  return found.place ? Values{found.values[0]} : found.values;
}

Values Context::values(Id id, size_t count) {
  Values found = values(id);
  require(found.size() == count || found.size() == 1, "an operand has the wrong size");
  found.resize(count, Value(found[0]));
  return found;
}

Values Context::words(Id id, size_t count) {
  Values found = values(id);
  require(found.size() >= count &&
              std::ranges::count(found, ir::kB32, [&](Value v) { return b.type_of(v); }) ==
                  std::ssize(found),
          "an operand has the wrong type");
  if (failed()) found.assign(count, b.undef(ir::kB32));
  found.resize(count);
  return found;
}

Value Context::scalar(Id id, ir::Type wanted) {
  const Value value = values(id, 1)[0];
  require(b.type_of(value) == wanted, "an operand has the wrong type");
  return failed() ? b.undef(wanted) : value;
}

u32 Context::constant(Id id) {
  const std::optional<u32> bits = b.function().constant(scalar(id, ir::kB32));
  require(bits.has_value(), "an operand is not a constant");
  return bits.value_or(0);
}

bool Context::well_typed(const ir::Inst& inst) const {
  const ir::OpInfo& info = ir::info(inst.op);
  const ir::Type first = b.type_of(inst.args[0]);
  const ir::Type result = info.result == ir::ResultRule::Second ? b.type_of(inst.args[1]) : first;
  const bool logical = inst.op == Op::Select || has(inst.op, ir::kBitwise);
  for (u32 i = 0; i < info.operands.size(); ++i) {
    const ir::Type given = b.type_of(inst.args[i]);
    const char letter = info.operands[i];
    if (!inst.args[i] && letter == '?') continue;
    if (!inst.args[i] || (given == ir::kBool && !logical)) return false;
    if (given == ir::kB64 && ir::has(inst.op, ir::kTakesFloat) && letter != '?') return false;
    const ir::Type wanted = letter == 'b'                    ? ir::kBool
                            : letter == 'd'                  ? ir::kB64
                            : letter == '='                  ? result
                            : letter == '*' || letter == '1' ? first
                                                             : ir::kB32;
    if (given != wanted) return false;
  }
  return true;
}

Value Context::op(ir::Inst inst) {
  require(well_typed(inst), "an operand has the wrong type");
  if (failed()) return b.undef(ir::kB32);
  if (exact_ && ir::has(inst.op, ir::kGivesFloat)) inst.flags |= ir::kExact;
  const bool contracts = !exact_ && (inst.op == Op::FAdd || inst.op == Op::FSub);
  for (u32 side = 0; contracts && side < 2; ++side) {
    const ir::Inst product = b[inst.args[side]];
    if (product.op != Op::FMul || (product.flags & ir::kExact) != 0) continue;
    std::array<Value, 2> terms{product.args[0], inst.args[1 - side]};
    if (inst.op == Op::FSub) terms[1 - side] = b.op(Op::FNeg, terms[1 - side]);
    return b.op(Op::FMad, terms[0], product.args[1], terms[1]);
  }
  return b.make(inst);
}

Value Context::op(Op code, Value x, Value y, Value z, Value w) {
  return op({.op = code, .args = {x, y, z, w}});
}

}  // namespace relane::spirv_reader
