const float PI = 3.14159265;

float luma(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

vec3 filmic(vec3 x) { return clamp(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), 0, 1); }

vec3 to_srgb(vec3 c) {
  return mix(1.055 * pow(max(c, 1e-4), vec3(1 / 2.4)) - 0.055, 12.92 * c, lessThan(c, vec3(0.0031308)));
}

vec3 to_ycocg(vec3 c) { return mat3(0.25, 0.5, -0.25, 0.5, 0, 0.5, 0.25, -0.5, -0.25) * c; }
vec3 from_ycocg(vec3 c) { return mat3(1, 1, 1, 1, 0, -1, -1, 1, -1) * c; }

vec2 to_octahedron(vec3 n) {
  n /= abs(n.x) + abs(n.y) + abs(n.z);
  return n.y >= 0 ? n.xz : (1 - abs(n.zx)) * sign(n.xz);
}

vec3 from_octahedron(vec2 e) {
  vec3 n = vec3(e.x, 1 - abs(e.x) - abs(e.y), e.y);
  n.xz -= sign(n.xz) * max(-n.y, 0);
  return normalize(n);
}
