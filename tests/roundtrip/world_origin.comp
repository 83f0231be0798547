#version 450
// Brings double-precision world positions near the camera.
layout(local_size_x = 64) in;  //! groups = (2,)
layout(binding = 0) readonly buffer Sectors { ivec4 sectors[]; };  //! Sectors = uints(512, 100000)
layout(binding = 1) buffer Local { vec4 local[]; };  //! Local = floats(512)

void main() {
  uint at = gl_GlobalInvocationID.x;
  dvec3 world = dvec3(sectors[at].xyz) * 1024.125lf + dvec3(local[at].xyz);
  dvec3 camera = floor(world / 64) * 64;
  local[at] = vec4(world - camera, length(world) / (sectors[at].w + 1));
}
