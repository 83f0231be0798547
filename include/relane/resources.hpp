#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "relane/export.h"
#include "relane/host.hpp"
#include "relane/shader.hpp"

namespace relane {

class Analysis;
class DescriptorHeap;
struct ImageView;
struct SamplerState;

/// What changes from one draw or dispatch to the next.
struct Draw {
  /// The user SGPRs. Those left out are zero.
  std::span<const std::uint32_t> user_data;
  /// The guest address of the first byte of `Shader::code`.
  std::uint64_t code_address = 0;
  /// The draw's own values of the registers that are constants to a module, such as clip planes.
  /// One that is left out keeps its value in `Shader::registers`.
  std::span<const RegisterValue> registers;

  // As the draw command gives them. Only a program with passes of its own reads these.
  /// Of vertices, or of indices if there are any.
  std::uint32_t count = 0;
  std::uint32_t instances = 1;
  /// VGT_INDX_OFFSET
  std::uint32_t base_vertex = 0;
  /// 1, 2 or 4; 0 without indices.
  std::uint32_t index_bytes = 0;
  std::uint64_t index_address = 0;

  /// Of a dispatch, as its packet gives them: workgroups or, under USE_THREAD_DIMENSIONS, threads.
  std::array<std::uint32_t, 3> dimensions{1, 1, 1};

  /// Where an indirect command's arguments are, or zero. See relane/indirect.hpp.
  std::uint64_t indirect_address = 0;
  /// An indirect draw's BASE_VTX_LOC and START_INST_LOC: the registers of user data, counted from
  /// the first SH register, that get its first vertex and its start instance.
  std::uint32_t base_vertex_location = 0;
  std::uint32_t start_instance_location = 0;
  // `read_arguments` fills these in, with the counts or the dimensions.
  /// The draw's indices start this many past `index_address`.
  std::uint32_t first_index = 0;
  /// Neither is added to an id. They only go to those two registers.
  std::uint32_t first_vertex = 0;
  std::uint32_t start_instance = 0;
};

/// The shape of the table that turns guest addresses into device addresses: an array of 64-bit
/// entries in a storage buffer.
///
/// The top `directory_bits` of a page's number index a directory at the start of the table, whose
/// entry is the index of a leaf's first entry; the other bits index that leaf. With no directory
/// bits, the table is one leaf. A leaf's entry is its page's device address, a multiple of 16.
/// Zero, at either level, means unmapped: reads give zero, writes vanish, and the shader records a
/// fault.
struct PageTableShape {
  /// Higher bits of an address are ignored.
  std::uint32_t address_bits = 48;
  std::uint32_t page_bits = 16;
  std::uint32_t directory_bits = 16;
};

/// How a shader reaches memory through a pointer rather than through a bound buffer.
enum class Addressing : std::uint32_t {
  /// Guest addresses are device addresses. The fastest, but a stray pointer faults the device.
  Direct,
  PageTable,
};

/// The part of the pipeline layout that a module may use.
struct Layout {
  std::uint32_t set = 0;
  /// Bindings are numbered upwards from here, without gaps.
  std::uint32_t first_binding = 0;
  std::uint32_t push_constant_offset = 0;
  std::uint32_t push_constant_bytes = 128;
  Addressing addressing = Addressing::PageTable;
  PageTableShape page_table;
};

/// What to bind. Values are only ever appended.
enum class BindingKind : std::uint32_t {
  /// `Resolution::buffers()[index]`, as a storage buffer.
  StorageBuffer,
  /// `Resolution::buffers()[index]`, as a uniform buffer.
  UniformBuffer,
  /// All of `Resolution::constants()`, as a uniform buffer. Present when they overflow the push
  /// constants.
  Constants,
  /// A storage buffer laid out as `Layout::page_table` says.
  PageTable,
  /// The global data share: a storage buffer of 64 KiB that outlives the dispatch.
  Gds,
  /// A storage buffer of `bytes` for each workgroup, for LDS that the host has no room for.
  LdsSpill,
  /// What `describe_image` says, for each of `count` elements.
  SampledImage,
  StorageImage,
  /// What `describe_sampler` says, for each of `count` elements.
  Sampler,
  /// All of `Resolution::descriptor_map()`, as a storage buffer.
  DescriptorMap,
  /// A storage buffer of `bytes`, cleared to zero, in which the shader records what it could not
  /// do. `read_faults` reads it.
  Faults,
  /// A storage buffer of `bytes` for each workgroup, for scratch memory that passes
  /// `Host::private_memory_bytes`.
  ScratchSpill,
  /// One storage buffer of `ring_bytes` for all the passes of a draw, which also holds their
  /// indirect commands. It need not be cleared.
  Rings,
  /// All of `DescriptorHeap::words()`, as a storage buffer.
  DescriptorHeap,
  /// A storage buffer of `bytes`, cleared to zero, for the descriptors that the heap lacked.
  /// `read_missing_descriptors` reads it.
  MissingDescriptors,
};

/// One descriptor binding of a module.
struct Binding {
  BindingKind kind = BindingKind::StorageBuffer;
  std::uint32_t binding = 0;
  std::uint32_t index = 0;
  /// The least size of the buffer, for Constants, Gds, Faults and the spills.
  std::uint32_t bytes = 0;
  bool read = false;
  bool written = false;
  /// Above 1 for an array of images or samplers.
  std::uint32_t count = 1;
  /// How the module looks at an image or sampler. Only the `describe` functions read it.
  std::uint32_t view = 0;
};

/// The facts about a draw's descriptors that change the code, and no others. Two draws of one
/// shader on one host with equal keys share a module.
struct VariantKey {
  std::vector<std::uint32_t> words;

  bool operator==(const VariantKey&) const = default;
};

RELANE_API std::uint64_t hash(const VariantKey& key) noexcept;

/// The guest memory to bind for one buffer. The address is a multiple of
/// the host's alignment for its kind; the module makes up the difference from the descriptor's
/// base.
///
/// Bind all of it that is mapped, with zeroes for any holes. The binding may end early where
/// nothing further is mapped, and the rest then reads as zero. If the size is zero, no access
/// reaches the binding. A range that no binding names is reached through pointers.
struct BufferRange {
  std::uint64_t address = 0;
  std::uint64_t size = 0;
};

/// One of a draw's V#s, for a buffer cache.
struct BufferInfo {
  std::array<std::uint32_t, 4> words{};
  /// From its base to the end of its last record, with no rounding.
  BufferRange range;
  /// As much of that as the shader can write.
  BufferRange written_range;
  bool read = false;
  bool written = false;
  /// Some access converts by a format.
  bool formatted = false;
  /// Some access has an index, as a vertex attribute's does.
  bool indexed = false;
  /// The V#'s bounds rule lets an access pass `range`. A write that does is made, and recorded as
  /// `FaultKind::WritePastBuffer`.
  bool unchecked = false;
  /// The buffer whose binding it uses: its own number, unless the two are interleaved.
  std::uint32_t bound_with = 0;
};

/// A T# as the guest wrote it. One of four dwords is padded with zeroes.
using ImageWords = std::array<std::uint32_t, 8>;
/// An S# as the guest wrote it.
using SamplerWords = std::array<std::uint32_t, 4>;

/// The resources of one draw. Make one for each shader and thread, and fill it with `resolve`.
class Resolution {
 public:
  /// Allocates all that `resolve` needs. It shares ownership of the analysis's contents.
  RELANE_API Resolution(const Analysis& analysis, const Host& host);
  RELANE_API Resolution(Resolution&&) noexcept;
  RELANE_API Resolution& operator=(Resolution&&) noexcept;
  RELANE_API ~Resolution();

  RELANE_API const VariantKey& key() const noexcept;
  RELANE_API std::span<const BufferRange> buffers() const noexcept;
  RELANE_API BufferInfo describe_buffer(std::uint32_t index) const noexcept;
  /// What `GuestMemory` said that the GPU owns, merged into at most 16 ranges. The key leaves those
  /// loads to the shader. For the usual one, flush the ranges and resolve again.
  RELANE_API std::span<const BufferRange> gpu_owned() const noexcept;
  /// Those that do not come from a table which the shader picks from.
  RELANE_API std::span<const ImageWords> images() const noexcept;
  RELANE_API std::span<const SamplerWords> samplers() const noexcept;
  /// Takes the shader from an index that it computes to an element of an image or sampler binding.
  RELANE_API std::span<const std::uint32_t> descriptor_map() const noexcept;
  /// Changes when the elements of an array of images or samplers may have.
  RELANE_API std::uint64_t table_version() const noexcept;
  /// User data and flattened loads. Push the first `Module::push_constant_bytes` of them.
  RELANE_API std::span<const std::uint32_t> constants() const noexcept;

 private:
  friend RELANE_API void resolve(const Draw&, const GuestMemory&, Resolution&) noexcept;
  friend RELANE_API void resolve(const Draw&, const GuestMemory&, DescriptorHeap&, Resolution&);
  friend RELANE_API bool needs_heap(const Resolution&);
  friend RELANE_API void make_generic(Resolution&) noexcept;
  friend RELANE_API ImageView describe_image(const Resolution&, const Binding&,
                                             std::uint32_t) noexcept;
  friend RELANE_API SamplerState describe_sampler(const Resolution&, const Binding&,
                                                  std::uint32_t) noexcept;
  struct State;
  std::unique_ptr<State> state_;
};

/// Follows the draw's user data to its descriptors and constants. It cannot fail, allocate or lock:
/// unmapped memory reads as zero, and what the GPU owns is left for the shader to read.
RELANE_API void resolve(const Draw& draw, const GuestMemory& memory,
                        Resolution& resolution) noexcept;

/// After `resolve`, gives the draw the key and constants of the generic module. That is right for
/// any buffer descriptors, since it reaches them all through pointers.
RELANE_API void make_generic(Resolution& resolution) noexcept;

}  // namespace relane
