// Integer operations that the scalar and the vector unit both have.
#pragma once

#include "ir/builder.hpp"
#include "isa/opcodes.hpp"

namespace relane::lift {

/// Any of the eight conditions that integers have.
ir::Value compare_integers(ir::Builder& b, isa::Condition condition, bool is_signed, ir::Value x,
                           ir::Value y);

// On B32 or B64. A search that finds nothing gives -1.
ir::Value count_ones(ir::Builder& b, ir::Value x);
ir::Value trailing_zeros(ir::Builder& b, ir::Value x);
ir::Value leading_zeros(ir::Builder& b, ir::Value x);
ir::Value leading_sign_bits(ir::Builder& b, ir::Value x);
/// `first` is taken modulo the width, and the field ends at the top bit if not before.
ir::Value extract_field(ir::Builder& b, ir::Value x, ir::Value first, ir::Value count,
                        bool is_signed);
/// `count` ones from bit `first` up; both are taken modulo the width of `one`.
ir::Value field_mask(ir::Builder& b, ir::Value one, ir::Value count, ir::Value first);

ir::Value widen(ir::Builder& b, ir::Value x, bool is_signed);
ir::Value clamp_signed(ir::Builder& b, ir::Value x, i32 low, i32 high);
/// The nearest 32-bit number to a B64.
ir::Value saturate_wide(ir::Builder& b, ir::Value x, bool is_signed);

/// Whether `result`, of x + y or of x - y, has the wrong sign.
ir::Value sum_overflows(ir::Builder& b, ir::Value x, ir::Value y, ir::Value result);
ir::Value difference_overflows(ir::Builder& b, ir::Value x, ir::Value y, ir::Value result);

struct Carried {
  ir::Value value;
  ir::Value carry;
};

// `carry` may be absent. One that comes straight from the low halves makes a 64-bit operation.
Carried add_carrying(ir::Builder& b, ir::Value x, ir::Value y, ir::Value carry = {});
Carried subtract_borrowing(ir::Builder& b, ir::Value x, ir::Value y, ir::Value borrow = {});

}  // namespace relane::lift
