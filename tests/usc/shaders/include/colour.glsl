// A wide colour, and a texture coordinate that shrinks an image by a varying amount.
//! vertex = "triangle.vert"
layout(location = 0) out vec4 target;  //! target = target("rgba32f")

vec2 coordinate() { return gl_FragCoord.xy * gl_FragCoord.yx / 190 + gl_FragCoord.xy / 41 - 0.3; }
