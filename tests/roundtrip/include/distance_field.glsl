float smooth_min(float a, float b) {
  float blend = max(0.4 - abs(a - b), 0);
  return min(a, b) - blend * blend / 1.6;
}

float scene(vec3 p) {
  float ring = length(vec2(length(p.xy) - 0.9, p.z)) - 0.25;
  float box = length(max(abs(p - vec3(0.3, -0.2, 0.4)) - 0.3, 0)) - 0.1;
  return smooth_min(smooth_min(ring, box), p.y + 1 + 0.1 * sin(3 * p.x));
}

// Gathers glow along a ray. Each step's share fades to zero before the ray stops, so one step
// more or fewer changes nothing.
vec3 march(vec2 screen, int steps) {
  vec3 direction = normalize(vec3(screen, 1.5)), glow = vec3(0);
  float travelled = 0, light = 1;
  for (int i = 0; i < steps; ++i) {
    vec3 p = vec3(0, 0, -2.5) + direction * travelled;
    float gap = scene(p), stride = clamp(gap, 0.06, 0.3);
    float share = max(light - 0.02, 0) * max(1 - travelled / 7, 0) * stride;
    if (share <= 0) break;
    if (gap < 0.2) {
      float density = 20 * (0.2 - gap);
      glow += share * density * (0.5 + 0.4 * cos(p * 2));
      light *= exp(-density * stride);
    }
    travelled += stride;
  }
  return glow;
}
