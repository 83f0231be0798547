#version 450
// Moves particles, bounces them off a floor and respawns the dead.
#include "include/hash.glsl"
layout(local_size_x = 64) in;  //! groups = (4,)
struct Particle { vec3 position; float life; vec3 velocity; float drag; };
layout(binding = 0) buffer Particles { Particle particles[]; };  //! Particles = floats(2048, -1, 3)
layout(binding = 1) buffer Born { uint born; };  //! Born = zero_uints(1)
//! Frame = pack(0.0, -9.8, 0.5, 0.125, 250, 77)
layout(binding = 2) uniform Frame { vec3 gravity; float step; uint count; uint seed; };

void main() {
  uint at = gl_GlobalInvocationID.x;
  if (at >= count) return;
  Particle p = particles[at];
  if (p.life < step) {
    uint state = seed + at;
    float angle = 6.2831853 * random(state);
    p = Particle(vec3(0), 2 + random(state), vec3(cos(angle), 4, sin(angle)), p.drag);
    atomicAdd(born, 1);
  } else if (p.position.y < 0 && p.velocity.y < 0) {
    p.velocity = 0.6 * reflect(p.velocity, vec3(0, 1, 0));
  }
  p.velocity = (p.velocity + gravity * step) * exp(-abs(p.drag) * step);
  p.position += p.velocity * step;
  p.life -= step;
  particles[at] = p;
}
