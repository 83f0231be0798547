#include "isa/descriptors/linear_image.hpp"

namespace relane::isa {

TexelBlock texel_block(DataFormat format) {
  if (format == DataFormat::Bc1 || format == DataFormat::Bc4) return {8, 4};
  if (format >= DataFormat::Bc1 && format <= DataFormat::Bc7) return {16, 4};
  if (format == DataFormat::D5_9_9_9) return {4, 1};
  return {element_layout(format).bytes, 1};
}

LinearLevel linear_level(const ImageDescriptor& image, u32 level) {
  const TexelBlock block = texel_block(image.format.data);
  LinearLevel found{.address = image.address};
  for (u32 current = 0; current <= level; ++current) {
    found.address += found.bytes;
    found.extent = image.level_extent(current);
    found.row_bytes = u64{divide_up(found.extent[0], block.side)} * block.bytes;
    found.plane_bytes = found.row_bytes * divide_up(found.extent[1], block.side);
    found.layer_bytes = found.plane_bytes * found.extent[2] * image.samples;
    found.bytes = found.layer_bytes * image.total_layers;
  }
  return found;
}

}  // namespace relane::isa
