#version 450
// An insertion sort in a private array, for half a million points.
layout(local_size_x = 64) in;  //! groups = (8192,)
layout(binding = 0) readonly buffer Cells { uint cells[]; };  //! Cells = uints(4096, 1024)
layout(binding = 1) writeonly buffer Ranks { uint ranks[]; };  //! Ranks = zero_uints(524288)
layout(push_constant) uniform Push { uint candidates; };  //! Push = pack(48)

void main() {
  uint at = gl_GlobalInvocationID.x, nearest[16], count = 0;
  for (uint i = 0; i < candidates; ++i) {
    uint gap = uint(abs(int(cells[(at + 7 * i) & 4095]) - int(at & 1023)));
    if (count == 16 && gap >= nearest[15]) continue;
    uint place = min(count, 15);
    for (; place > 0 && nearest[place - 1] > gap; --place) nearest[place] = nearest[place - 1];
    nearest[place] = gap;
    count = min(count + 1, 16);
  }
  ranks[at] = nearest[at & 15] << 16 | nearest[count / 2];
}
