#include "ir/guest_atomics.hpp"

namespace relane::ir {

AtomicOp atomic_of(isa::AtomicOp op) {
  switch (op) {
    case isa::AtomicOp::Swap:
    case isa::AtomicOp::ConditionalSwap: break;
    case isa::AtomicOp::CompareSwap: return AtomicOp::CompareSwap;
    case isa::AtomicOp::Add: return AtomicOp::Add;
    case isa::AtomicOp::Sub: return AtomicOp::Sub;
    case isa::AtomicOp::ReverseSub: return AtomicOp::ReverseSub;
    case isa::AtomicOp::ClampedSub: return AtomicOp::ClampedSub;
    case isa::AtomicOp::SMin: return AtomicOp::MinS;
    case isa::AtomicOp::UMin: return AtomicOp::MinU;
    case isa::AtomicOp::SMax: return AtomicOp::MaxS;
    case isa::AtomicOp::UMax: return AtomicOp::MaxU;
    case isa::AtomicOp::And: return AtomicOp::And;
    case isa::AtomicOp::Or: return AtomicOp::Or;
    case isa::AtomicOp::Xor: return AtomicOp::Xor;
    case isa::AtomicOp::Inc: return AtomicOp::Increment;
    case isa::AtomicOp::Dec: return AtomicOp::Decrement;
    case isa::AtomicOp::MaskOr: return AtomicOp::MaskOr;
    case isa::AtomicOp::Wrap: return AtomicOp::Wrap;
    case isa::AtomicOp::FCompareSwap: return AtomicOp::FCompareSwap;
    case isa::AtomicOp::FAdd: return AtomicOp::FAdd;
    case isa::AtomicOp::FMin: return AtomicOp::FMin;
    case isa::AtomicOp::FMax: return AtomicOp::FMax;
  }
  return AtomicOp::Swap;
}

}  // namespace relane::ir
