#version 450
// Gravity between all pairs, a tile of bodies at a time.
layout(local_size_x = 128) in;  //! groups = (2,)
layout(binding = 0) readonly buffer Bodies { vec4 bodies[]; };  //! Bodies = floats(1024, 0, 8)
layout(binding = 1) buffer Forces { vec4 forces[]; };  //! Forces = zero_floats(1024)
layout(push_constant) uniform Push { uint count; float softening; };  //! Push = pack(256, 0.5)
shared vec4 tile[128];

void main() {
  vec3 own = bodies[gl_GlobalInvocationID.x].xyz, force = vec3(0);
  for (uint base = 0; base < count; base += 128) {
    tile[gl_LocalInvocationIndex] = bodies[base + gl_LocalInvocationIndex];
    barrier();
    for (uint i = 0; i < 128; ++i) {
      vec3 offset = tile[i].xyz - own;
      float inverse = inversesqrt(dot(offset, offset) + softening);
      force += offset * (tile[i].w * inverse * inverse * inverse);
    }
    barrier();
  }
  forces[gl_GlobalInvocationID.x] = vec4(force / count, 0);
}
