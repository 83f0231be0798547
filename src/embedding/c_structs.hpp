// Conversions between the C API's structs and the C++ ones.
#pragma once

#include <algorithm>
#include <cstring>
#include <vector>

#include "relane/images.hpp"
#include "relane/program.hpp"
#include "relane/relane.h"
#include "support/bits.hpp"

namespace relane::embedding {

/// Fills as much of `out` as its caller's version of the struct has, and zeroes any more of it.
template <typename Struct>
void give_struct(Struct value, Struct* out, std::size_t size) {
  if (out == nullptr || size < sizeof value.struct_size) return;
  value.struct_size = size;
  std::memset(out, 0, size);
  std::memcpy(out, &value, std::min(size, sizeof value));
}

template <typename Struct>
void give_struct(const Struct& value, Struct* out) {
  if (out != nullptr) give_struct(value, out, out->struct_size);
}

relane_shader default_c_shader();
relane_draw default_c_draw();
relane_target default_c_target();

/// `shader` points to `registers`, and to the caller's own code and user data.
struct ShaderFromC {
  Shader shader;
  bool keep_waves = false;
  std::vector<RegisterValue> registers;
};

Result<ShaderFromC> from_c(const relane_shader* given);
Result<EmitOptions> from_c(const relane_target* given);
Draw from_c(const relane_draw* given) noexcept;
VariantKey from_c(relane_key key);
FeatureSet features_from_c(u64 bits);

u64 to_c(FeatureSet features);
/// It points where `shader` does.
relane_shader to_c(const Shader& shader);
relane_buffer_info to_c(const BufferInfo& buffer);
relane_binding to_c(const Binding& binding);
relane_image_view to_c(const ImageView& view);
relane_sampler to_c(const SamplerState& sampler);
relane_pass to_c(const Pass& pass);
relane_module_info to_c(const Module& module);

class MemoryFromC final : public GuestMemory {
 public:
  explicit MemoryFromC(const relane_memory* memory) : memory_(memory) {}

  ReadStatus read(u64 address, std::span<std::byte> out) const noexcept override;

 private:
  const relane_memory* memory_;
};

}  // namespace relane::embedding
