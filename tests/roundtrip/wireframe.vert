#version 450
// Each instance is one row of a height field.
//! vertices = 20
//! instances = 5
layout(location = 0) in vec4 jitter;  //! jitter = attribute("rgba16f", floats(80, -0.05, 0.05))
out gl_PerVertex { vec4 gl_Position; };
layout(location = 0) out Corner { vec4 shades[2]; };

void main() {
  precise vec2 placed = vec2(gl_VertexIndex >> 1, gl_InstanceIndex + (gl_VertexIndex & 1));
  placed = placed * vec2(0.21875, 0.375) - 0.9375 + jitter.xy;
  gl_Position = vec4(placed, 0.5, 1);
  shades = vec4[](0.5 + jitter * 8, vec4(abs(placed), 0.2, 1));
}
