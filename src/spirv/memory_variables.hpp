#pragma once

#include <array>
#include <optional>

#include "ir/access.hpp"
#include "ir/liveness.hpp"
#include "spirv/emitter.hpp"

namespace relane::spirv {

/// What a piece of memory is seen as an array of. A buffer has a variable for each that it needs.
enum class Element : u8 { Byte, Short, Dword, Dword2, Dword3, Dword4, Qword };
inline constexpr u32 kElementKinds = 7;

constexpr u32 element_size(Element element) {
  constexpr std::array<u8, kElementKinds> kSizes{1, 2, 4, 8, 12, 16, 8};
  return kSizes[static_cast<u32>(element)];
}

/// Of a load, store or atomic.
Element element_of(const ir::Function& function, const ir::Inst& inst);

/// Declares the variables of every address space on first use, and lists their bindings.
class MemoryVariables {
 public:
  /// Bindings are numbered here, before those of images.
  MemoryVariables(Emitter& emitter, const ir::Liveness& live);

  /// A variable whose array holds `element`s: the array itself in LDS and scratch, and elsewhere a
  /// block with it as the only member.
  Id variable(ir::Access access, Element element);
  /// A block with one coherent `element`, to be reached through a pointer.
  Id coherent_block(Element element);
  Id element_type(Element element) {
    return element == Element::Dword ? e_.uint_type() : other_element_type(element);
  }
  Id element_pointer(ir::Space space, Element element) {
    Id& id = pointers_[static_cast<u8>(space)][static_cast<u8>(element)];
    return id != 0 ? id : id = e_.writer.pointer(storage_class(space), element_type(element));
  }

  bool is_coherent(ir::Access access) const { return access.coherent || fenced_; }
  static spv::StorageClass storage_class(ir::Space space);

 private:
  struct Resource {
    ir::Space space;
    u16 buffer;
    bool read = false;
    bool written = false;
    bool coherent = false;
    bool aliased = false;
    /// A bit for each Element.
    u8 views = 0;
    /// In the uniform and push constant spaces, where the last read ends.
    u32 bytes = 0;
    u32 binding = 0;
    std::array<Id, kElementKinds> variables{};
  };

  Resource& resource(ir::Access access);
  void note_use(const ir::Inst& inst);
  void bind(Resource& resource);
  Id declare(const Resource& resource, Element element);
  Id fixed_array(Element element, u32 bytes);
  Id other_element_type(Element element);
  Id block(Id member, u32 offset);

  Emitter& e_;
  bool fenced_;
  bool writes_through_pointers_ = false;
  std::optional<bool> meets_;
  SmallVector<Resource> resources_;
  /// For each of the guest's storage buffers, one more than its place in `resources_`, or zero.
  SmallVector<u16, 32> storage_places_;
  SmallVector<u16, 16> other_places_;
  std::array<std::array<Id, kElementKinds>, static_cast<u8>(ir::Space::Gds) + 1> pointers_{};
  std::array<Id, kElementKinds> storage_blocks_{};
  std::array<Id, kElementKinds> coherent_blocks_{};
};

}  // namespace relane::spirv
