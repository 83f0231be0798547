#version 450
// A 128-point Fourier transform of each row of a wave spectrum.
layout(local_size_x = 64) in;  //! groups = (2,)
layout(binding = 0) buffer Rows { vec2 rows[]; };  //! Rows = floats(512, -0.05, 0.05)
shared vec2 row[128];

void main() {
  uint i = gl_LocalInvocationIndex, base = gl_WorkGroupID.x * 128;
  for (uint k = i; k < 128; k += 64) row[bitfieldReverse(k) >> 25] = rows[base + k];
  for (uint span = 1; span < 128; span *= 2) {
    barrier();
    uint phase = i & (span - 1), low = 2 * i - phase;
    float angle = -3.14159265 * phase / span;
    vec2 even = row[low], odd = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * row[low + span];
    row[low] = even + odd;
    row[low + span] = even - odd;
  }
  barrier();
  for (uint k = i; k < 128; k += 64) rows[base + k] = row[k];
}
