uint hash(uint x) {
  x = (x ^ x >> 16) * 0x7feb352du;
  x = (x ^ x >> 15) * 0x846ca68bu;
  return x ^ x >> 16;
}

float random(inout uint state) {
  state = hash(state + 0x9e3779b9u);
  return float(state >> 8) / 16777216.0;
}

float lattice(ivec2 p) { return float(hash(uint(p.x) + hash(uint(p.y))) >> 8) / 16777216.0; }

float value_noise(vec2 p) {
  ivec2 cell = ivec2(floor(p));
  vec2 t = smoothstep(0.0, 1.0, p - vec2(cell));
  return mix(mix(lattice(cell), lattice(cell + ivec2(1, 0)), t.x),
             mix(lattice(cell + ivec2(0, 1)), lattice(cell + 1), t.x), t.y);
}

float fractal_noise(vec2 p, int octaves) {
  float sum = 0, weight = 0.5;
  for (int i = 0; i < octaves; ++i, weight *= 0.5, p *= 2) sum += weight * value_noise(p);
  return sum;
}
