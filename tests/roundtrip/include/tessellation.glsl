// Vulkan leaves to each device the last bits of a coordinate, the order of a patch's primitives and
// of their corners, the diagonals between two rings, and where a fractional level puts its short
// segments. No result may depend on these.

// Which of `steps` equal steps a coordinate lies on.
int step_of(float coordinate, int steps) { return int(coordinate * float(steps) + 0.5); }

vec4 blend(vec4 from, vec4 to, float share) {
  precise vec4 between = from * (1 - share) + to * share;
  return between;
}
