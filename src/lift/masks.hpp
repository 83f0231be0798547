#pragma once

#include <memory>

#include "analysis/truth.hpp"
#include "ir/builder.hpp"

namespace relane::lift {

/// Value numbering for masks: EXEC that has been saved, narrowed and restored is the very value
/// that it was, whichever instructions did it.
class Masks {
 public:
  explicit Masks(ir::Builder& builder)
      : builder_(builder), truth_(std::make_unique<analysis::Truth>(builder.function())) {}

  analysis::Truth& truth() { return *truth_; }
  std::unique_ptr<analysis::Truth> release_truth() { return std::move(truth_); }
  bool implies(ir::Value a, ir::Value b) {
    return b == ir::Builder::kTrue || truth_->implies(a, b);
  }

  /// The oldest value in scope that equals `mask`.
  ir::Value canonical(ir::Value mask) {
    if (mask == ir::Builder::kFalse || mask == ir::Builder::kTrue) return mask;
    if (!unfiled_.empty()) file_the_rest();
    return file(mask);
  }

  /// `canonical` of `bit` in `lanes`. Nothing older can equal a comparison that has just been made,
  /// so code that only compares and selects needs no formulas at all.
  ir::Value narrowed(ir::Value lanes, ir::Value bit) {
    const ir::Inst& test = builder_[bit];
    const bool is_new = bit.id + 1 == builder_.function().size() && lanes == ir::Builder::kTrue &&
                        ir::group_of(test.op) == ir::Group::Arithmetic &&
                        builder_.type_of(test.args[0]) != ir::kBool;
    return is_new ? unfiled_.push_back(bit) : canonical(builder_.bit_and(lanes, bit));
  }

  /// A mask in scope that has this meaning, if `canonical` has seen one.
  ir::Value existing(Bdd bdd) {
    if (!unfiled_.empty()) file_the_rest();
    if (bdd == Bdd::True) return ir::Builder::kTrue;
    const auto id = static_cast<u32>(bdd);
    return id < known_.size() && known_[id] && builder_.in_scope(known_[id]) ? known_[id]
                                                                             : ir::Value{};
  }

 private:
  ir::Value file(ir::Value mask) {
    const Bdd bdd = truth_->of(mask);
    if (bdd == Bdd::False || bdd == Bdd::True) return ir::Builder::boolean(bdd == Bdd::True);
    const auto id = static_cast<u32>(bdd);
    if (id >= known_.size()) known_.resize(size_t{truth_->table().id_limit()} * 2 + 32);
    if (!known_[id] || !builder_.in_scope(known_[id])) known_[id] = mask;
    return known_[id];
  }
  [[gnu::noinline]] void file_the_rest() {
    for (const ir::Value mask : unfiled_) file(mask);
    unfiled_.clear();
  }

  ir::Builder& builder_;
  std::unique_ptr<analysis::Truth> truth_;
  SmallVector<ir::Value, 128> known_;
  SmallVector<ir::Value> unfiled_;
};

}  // namespace relane::lift
