#version 460
#include "include/close.glsl"

struct Light { vec3 direction; float power; vec2 range; };
layout(binding = 3) uniform Scene {
  float time;
  vec3 ambient;
  mat3 turn;
  layout(row_major) mat4x3 place;
  float weights[4];
  Light lights[3];
};  //! Scene = floats(128, -2, 2)

void main() {
  put(ambient * time), put(turn * real4().xyz), put(place * real4()), put(place[ID & 3]);
  put(weights[ID & 3]), put(weights[2]);
  Light light = lights[ID % 3];
  put(light.direction * light.power), put(light.range);
}
