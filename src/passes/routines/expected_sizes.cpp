#include "passes/routines/expected_sizes.hpp"

#include <algorithm>

#include "ir/access.hpp"
#include "ir/halves.hpp"

namespace relane::passes {

using ir::Op;

namespace {

bool divides_or_converts(Op op) {
  return (ir::properties_of(op) & ir::kFloat) != ir::kFloat || op == Op::RcpTight ||
         op == Op::FDivRounded || op == Op::FloatToDouble || op == Op::DoubleToFloat;
}

}  // namespace

u32 expected_size_of_arithmetic(const ir::Inst& inst, const Host& host) {
  if (has(inst.op, ir::kInteger)) return inst.type == ir::kB64 ? 2 : 1;
  if (ir::group_of(inst.op) != ir::Group::Arithmetic && !has(inst.op, ir::kFloat))
    return inst.op == Op::TwoOverPi ? 4 : 1;
  const auto unless = [&](Feature feature, u32 size) {
    return host.features.has(feature) ? 1 : size;
  };
  // Only a host that has to soften floats is without these.
  const bool is_soft =
      !host.features.has(Feature::Float64) &&
      (inst.type == ir::kB64 || !host.features.has(Feature::PreserveSpecialFloats));
  if (is_soft && has(inst.op, ir::kFloat) && inst.op != Op::FNeg && inst.op != Op::FAbs) return 200;
  const bool multiplies = inst.op == Op::FMul || inst.op == Op::Fma || inst.op == Op::FMad;
  if ((inst.flags & ir::kKeepDenormals) != 0 && inst.op != Op::FNeg && inst.op != Op::FAbs) {
    return !multiplies && !divides_or_converts(inst.op) ? 40 : inst.type == ir::kB64 ? 200 : 80;
  }
  if ((inst.flags & (ir::kFlushes | ir::kHostFlushes)) == ir::kFlushes) {
    return inst.op == Op::Fma ? 16 + unless(Feature::FusedMultiplyAdd, 40) : multiplies ? 16 : 6;
  }
  switch (inst.op) {
    case Op::Fma: return unless(Feature::FusedMultiplyAdd, inst.type == ir::kB64 ? 200 : 40);
    case Op::FDivRounded: return unless(Feature::ExactDivide, 120);
    case Op::DivScale:
    case Op::DivRescales: return 50;
    case Op::DivFmas: return 150;
    case Op::RcpTight:
    case Op::FloatToHalfRtz: return 16;
    case Op::HalfToFloat:
    case Op::FloatToHalf: return ir::converts_halves(host) ? 3 : 20;
    case Op::FMin:
    case Op::FMax:
    case Op::Saturate: return unless(Feature::OrderedMinMax, 6);
    case Op::Sqrt:
    case Op::Rsq:
    case Op::FDiv:
      if (inst.type == ir::kB64) return unless(Feature::IeeeFunctions64, 80);
      return inst.op == Op::FDiv ? 1 : unless(Feature::IeeeFunctions32, 12);
    case Op::Exp2:
    case Op::Log2: return unless(Feature::IeeeFunctions32, 10);
    case Op::FlushDenormal: return 4;
    default: return 1;
  }
}

u32 expected_size_of_access(const ir::Function& function, const ir::Inst& inst,
                            ir::Alignment alignment, const Host& host, const Layout& layout) {
  constexpr u32 kPlainAccess = 6;
  constexpr u32 kPageLookUps = 32;
  constexpr u32 kTranslationOrCheck = 8;
  constexpr u32 kCompareAndSwapLoop = 24;
  const auto access = ir::Access::unpack(inst.imm);
  if (access.space == ir::Space::Uniform || access.space == ir::Space::PushConstant) return 1;
  const bool paged = ir::has_pointers(access.space) && layout.addressing == Addressing::PageTable;
  const u32 once = paged ? kPageLookUps : 0;
  const bool checked =
      access.space == ir::Space::Storage && !host.features.has(Feature::RobustBuffers);
  const u32 each = kPlainAccess + (paged || checked ? kTranslationOrCheck : 0);
  if (inst.op == Op::Atomic) {
    return once + each + (access.atomic > ir::AtomicOp::Xor ? kCompareAndSwapLoop : 0);
  }
  const bool stores = inst.op == Op::Store;
  const u32 bytes = u32{(stores ? function[inst.args[2]].type : inst.type).count}
                    << access.bytes_log2;
  const u32 divisor = std::min(alignment.rounded_down(access.align_log2).divisor(), 16U);
  if (divisor >= std::min(bytes, 4U)) return once + each * divide_up(bytes, divisor);
  const u32 odd_pieces = !stores ? 1 : paged ? 4 : bytes;
  return once + each * (bytes / 4 + odd_pieces);
}

}  // namespace relane::passes
