#pragma once

#include "ir/access.hpp"
#include "ir/builder.hpp"
#include "resources/key.hpp"

namespace relane::resources {

/// A buffer that `resolve` found.
struct BoundBuffer {
  u16 number = 0;
  BufferKey key;
  /// Present only where the key calls for them.
  ir::Value limit;
  ir::Value base_offset;
};

/// Drops the bits that `arch` ignores, where those are more than any page table ignores.
ir::Value narrow_pointer(ir::Builder& b, Arch arch, ir::Value pointer);

/// Where one access through a V# lands, and whether it is in range: the rules of
/// isa::BufferDescriptor, as IR. A bound buffer's fields are constants from the key, so the same
/// code serves a descriptor that the shader decodes, and folds away for most others.
///
/// `first` is how many bytes into the access a part of it starts.
class BufferAddressing {
 public:
  BufferAddressing(ir::Builder& builder, const ir::Inst& inst, const BoundBuffer* bound, Arch arch);

  /// Those of the descriptor's fourth dword that the access heeds.
  ir::Value fourth_word();
  /// Makes this an access of one formatted element.
  void set_element_bytes(ir::Value bytes);

  /// Whether it goes to the lane's private memory.
  ir::Value is_scratch() const { return scratch_; }
  /// Whether the lane's number is added to the index.
  ir::Value adds_lane() const { return adds_lane_; }
  /// False where it reaches nothing, whatever its address.
  ir::Value is_usable() const { return usable_; }
  /// Of a component of `1 << bytes_log2` bytes. True if the host does the checking.
  ir::Value is_inside(u32 first, u32 bytes_log2);
  /// Whether `count` dwords lie together, and are all inside or all outside.
  bool stays_whole(u32 first, u32 count);

  bool has_binding() const { return !base_; }
  /// From the start of the binding. If the access is not inside, it may be anything.
  ir::Value binding_offset(u32 first);
  ir::Value pointer(u32 first);
  /// Whether `bytes` at what `pointer` gave pass the end of the descriptor's last record.
  ir::Value is_past_range(ir::Value address, u32 bytes);
  ir::Value scratch_offset(u32 first);

 private:
  void decode_key();
  void decode_descriptor();
  void decode_base();
  void refuse_wide_interleaving(ir::Value wide);
  ir::Value word(u32 index) { return b_.component(descriptor_, index); }
  ir::Value field(isa::Bits bits);
  /// Whether a swizzled access's dwords stay together.
  bool swizzles_whole() const { return traits_.index_overrides_lane && access_.indexed; }
  ir::Value less(ir::Value limit, ir::Value amount);
  ir::Value swizzled_offset(u32 first);
  ir::Value unchecked_offset(u32 first);

  ir::Builder& b_;
  ir::BufferAccess access_;
  const BoundBuffer* bound_;
  Arch arch_;
  const isa::Traits& traits_;
  bool atomic_;
  ir::Value descriptor_;
  ir::Value index_;
  ir::Value offset_;
  ir::Value scalar_offset_;
  ir::Value element_bytes_;

  /// None for an access through a binding.
  ir::Value base_;
  /// None where the index plays no part.
  ir::Value stride_;
  ir::Value limit_;
  /// An isa::BoundsRule; none if nothing is left to check.
  ir::Value rule_;
  ir::Value swizzles_ = ir::Builder::kFalse;
  ir::Value adds_lane_ = ir::Builder::kFalse;
  ir::Value scratch_ = ir::Builder::kFalse;
  ir::Value usable_ = ir::Builder::kTrue;
};

}  // namespace relane::resources
