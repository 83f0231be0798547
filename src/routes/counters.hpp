// What a geometry thread has emitted so far. The hardware counts that, outside the guest's code.
#pragma once

#include "ir/private_array.hpp"
#include "isa/launch/primitives.hpp"

namespace relane::routes {

class EmitCounters {
 public:
  enum Counter : u8 {
    Vertices,
    /// Since the last cut.
    InStrip,
    Primitives,
  };

  EmitCounters(ir::Builder& b, u32 stream) : b_(b), first_(3 * stream) {}

  ir::Value get(Counter counter) const {
    return ir::load(b_, kArray, ir::Builder::kTrue, b_.constant(first_ + counter));
  }
  void set(Counter counter, ir::Value predicate, ir::Value value) const {
    ir::store(b_, kArray, predicate, b_.constant(first_ + counter), value);
  }
  void clear() const {
    for (const Counter counter : {Vertices, InStrip, Primitives})
      set(counter, ir::Builder::kTrue, b_.constant(0));
  }
  void cut(ir::Value predicate) const { set(InStrip, predicate, b_.constant(0)); }

  struct Emitted {
    /// False too if the thread has emitted its most.
    ir::Value happens;
    ir::Value number;
    ir::Value in_strip;
  };
  Emitted emit(ir::Value predicate, u32 most) const {
    const ir::Value number = get(Vertices);
    const Emitted emitted{b_.bit_and(predicate, b_.below(number, most)), number, get(InStrip)};
    set(Vertices, emitted.happens, b_.add(number, 1));
    set(InStrip, emitted.happens, b_.add(emitted.in_strip, 1));
    return emitted;
  }

 private:
  static constexpr ir::PrivateArray kArray{ir::PrivateArray::Kind::Counters, 3 * isa::kStreamCount};

  ir::Builder& b_;
  u32 first_;
};

}  // namespace relane::routes
