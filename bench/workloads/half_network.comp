#version 450
// Packed f16: a small network's layers, for a million inputs. Every value is exact in an f16.
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(local_size_x = 64) in;  //! groups = (16384,)
layout(binding = 0) writeonly buffer Outputs { vec4 outputs[]; };  //! Outputs = zero_floats(4194304)
layout(binding = 1) uniform Weights { uvec4 weights[4]; };  //! Weights = pack(0x3c00bc00, 0x3c004000, 0xbc003c00, 0x40003c00, 0x3c003c00, 0xc0003c00, 0x3c00bc00, 0x4200bc00, 0x4000bc00, 0x3c003c00, 0x3c00c000, 0x3c004200, 0xbc004000, 0x3c003c00, 0x40004000, 0xbc003c00)
layout(push_constant) uniform Push { uint layers; };  //! Push = pack(64)

f16vec4 pair(uvec2 bits) { return f16vec4(unpackFloat2x16(bits.x), unpackFloat2x16(bits.y)); }

void main() {
  f16vec4 x = f16vec4(gl_GlobalInvocationID.xxxx >> uvec4(0, 4, 8, 12) & 15), y = x.wzyx;
  for (uint layer = 0; layer < layers; ++layer) {
    uvec4 w = weights[layer & 3];
    f16vec4 hidden = max(fma(x, pair(w.xy), y), f16vec4(-9)) + f16vec4(1, -2, 3, -1);
    y = min(fma(hidden, pair(w.zw), x * f16vec4(2, -1, -2, 1)), f16vec4(17));
    y = max(y, f16vec4(-13));
    x = min(hidden, f16vec4(11));
  }
  outputs[gl_GlobalInvocationID.x] = vec4(x) + 32 * vec4(y);
}
