#include "interp/stream_output.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace relane::interp {

Result<StreamOutput> StreamOutput::of(const VertexStage& stage) {
  const isa::StreamState& streams = stage.launch().graphics.streams;
  const isa::GivenRegisters registers(stage.shader());
  StreamOutput output;
  for (u32 stream = 0; stream < isa::kStreamCount; ++stream) {
    if (!test_bit(streams.enabled, stream)) continue;
    u32& capacity = output.capacity_[stream];
    capacity = ~0U;
    for (u32 buffer = 0; buffer < isa::kStreamCount; ++buffer) {
      if (!test_bit(streams.buffers[stream], buffer)) continue;
      const auto own = [&](Register of_first) { return isa::stream_register(of_first, buffer); };
      for (const Register needed :
           {Register::VgtStrmoutBufferSize0, Register::VgtStrmoutVtxStride0}) {
        if (registers.find(own(needed))) continue;
        return fail(ErrorKind::InvalidInput, "stream output needs {}", register_name(own(needed)));
      }
      const u32 size = registers.get(own(Register::VgtStrmoutBufferSize0));
      const u32 offset = registers.get(own(Register::VgtStrmoutBufferOffset0));
      const u32 stride = isa::fields::VGT_STRMOUT_VTX_STRIDE::STRIDE.in(
          registers.get(own(Register::VgtStrmoutVtxStride0)));
      if (stride != 0) capacity = std::min(capacity, (size - std::min(size, offset)) / stride);
    }
  }
  return output;
}

StreamWave StreamOutput::reserve(u32 stream, const Batch& batch) {
  const auto vertices = static_cast<u32>(batch.vertices.size());
  const u32 room = capacity_[stream] - written_[stream];
  StreamWave wave{stream, written_[stream], vertices};
  if (room < vertices) {
    const auto corners =
        static_cast<u32>(divide_up(batch.vertices.size(), batch.primitives.size()));
    wave.vertices_to_write = room - room % corners;
  }
  written_[stream] += wave.vertices_to_write;
  return wave;
}

}  // namespace relane::interp
