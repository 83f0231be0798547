#version 450
// Blends a terrain's layers, from arrays of textures and samplers into an array of images.
layout(constant_id = 0) const int kLayers = 2;  //! constant0 = 3
layout(local_size_x_id = 1, local_size_y = 4) in;  //! constant1 = 16
//! groups = (1, 4)
//! layers = (texture("rgba8", 16, 16), texture("rg16f", 8, 32), texture("r11f_g11f_b10f", 4, 4))
layout(binding = 0) uniform sampler2D layers[kLayers];
//! masks = (texture("r8", 8, 8), texture("rgb10_a2", 16, 4))
layout(binding = 1) uniform texture2D masks[2];
//! filters = (sampler("nearest", "clamp"), sampler("linear", "mirror"))
layout(binding = 2) uniform sampler filters[2];
//! results = image("rgba16f", 16, 16)
layout(binding = 3, rgba16f) writeonly uniform image2D results[2];

void main() {
  ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
  vec2 at = (vec2(texel) + 0.25) / 8 - 0.5;
  vec4 coarse = textureLod(sampler2D(masks[0], filters[1]), at, 0);
  vec4 fine = textureLod(sampler2D(masks[1], filters[0]), at, 0);
  vec4 color = mix(textureLod(layers[0], at, 0), textureLod(layers[1], at, 0), coarse.x);
  imageStore(results[0], texel, color);
  imageStore(results[1], texel, fine * textureLod(layers[kLayers - 1], at, 0));
}
