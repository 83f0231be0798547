#version 460
#include "include/sampled.glsl"
//! images = (texture("rgba32f", 4, 8), texture("rgba32f", 8, 8))
layout(binding = 1) uniform texture2D images[2];
//! filters = (sampler("nearest", "mirror"), sampler("linear", "clamp"))
layout(binding = 2) uniform sampler filters[2];

vec4 look_up(texture2D image, sampler how) { return textureLod(sampler2D(image, how), place().xy, 0); }

void main() { put(look_up(images[0], filters[1])), put(look_up(images[1], filters[0])); }
