#pragma once

#include <vector>

#include "ir/image.hpp"
#include "spirv/emitter.hpp"

namespace relane::spirv {

/// Emits the host's image operations, and declares each binding on its first use.
class Images {
 public:
  explicit Images(Emitter& emitter) : e_(emitter) {}

  void emit(ir::Value value);

 private:
  /// A pointer to one descriptor, or the descriptor itself.
  struct Handle {
    Id id = 0;
    Id type = 0;
    bool non_uniform = false;
  };

  ir::ImageShape shape_of(ir::Value image_or_texture) const;
  Id component_type(ir::ImageShape shape);
  Id image_type(ir::ImageShape shape);
  void declare_capabilities(ir::ImageShape shape);
  Handle point_to(Id type, std::span<const ir::Value, 3> place, ir::ImageShape shape);
  Handle point_to_image(ir::Value image);
  Handle load(Handle pointer);
  Id load_texture(ir::Value texture);
  void mark(Id id, bool non_uniform);

  void sample(ir::Value value);
  Id constant_offset(ir::ImageShape shape, ir::SampleMode mode);
  void load_texel(ir::Value value);
  void store_texel(const ir::Inst& inst);
  void atomic(ir::Value value);
  void query(ir::Value value);
  Id texel_type(ir::ImageShape shape, u32 components = 4);
  void define_texel(ir::Value value, Id texel, ir::ImageShape shape);

  Emitter& e_;
  /// By binding, counted from the layout's first.
  std::vector<Id> variables_;
};

}  // namespace relane::spirv
