// 0 in the joints between cobbles, and 1 on their crowns.
float cobble(vec2 place) {
  vec2 across = abs(sin((place + 0.06 * sin(3 * place.yx)) * 6.4));
  return sqrt(across.x * across.y + 0.01);
}

float ground_height(vec2 place) {
  float swell = sin(1.9 * place.x + 2) * sin(1.6 * place.y - 1);
  return -0.93 + 0.09 * cobble(place) + 0.16 * swell * smoothstep(0.5, 2, length(place));
}

vec3 ground_normal(vec2 place) {
  const vec2 STEP = vec2(0.01, 0);
  return normalize(vec3(ground_height(place - STEP) - ground_height(place + STEP), 2 * STEP.x,
                        ground_height(place - STEP.yx) - ground_height(place + STEP.yx)));
}
