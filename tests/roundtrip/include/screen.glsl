#include "color.glsl"
//! vertex = "full_screen.vert"
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
//! frame = texture("rgba16f", 64, 64, high=2, sampler=sampler(wrap="clamp"))
layout(binding = 0) uniform sampler2D frame;
