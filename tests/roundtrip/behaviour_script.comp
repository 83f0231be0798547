#version 450
// A byte-code interpreter for crowds: a switch in a loop, and a constant table.
layout(local_size_x = 64) in;  //! groups = (2,)
layout(binding = 0) readonly buffer Script { uint script[]; };  //! Script = uints(64)
layout(binding = 1) buffer Agents { ivec2 agents[]; };  //! Agents = uints(256, 1000)
const int MOVES[24] = {3, -1, 4, 1, -5, 9, 2, -6, 5, 3, -5, 8, 9, -7, 9, 3, -2, 3, 8, -4, 6, 2, -6, 4};

void main() {
  ivec2 agent = agents[gl_GlobalInvocationID.x];
  uint at = gl_GlobalInvocationID.x;
  for (int fuel = 40; fuel > 0; --fuel) {
    uint word = script[at++ % 64];
    switch (word % 7) {
      case 0: agent.x += MOVES[uint(agent.y) % 24]; break;
      case 1: agent = agent.yx;  // Falls through.
      case 2: agent.y ^= int(word >> 20); break;
      case 3: if (agent.x < agent.y) at += word >> 28; continue;
      case 4: agent = clamp(agent, -500, 3000); break;
      case 5: if ((agent.x & 15) == 0) return; break;
      default: fuel -= abs(agent.y) & 3;
    }
    agent.x -= sign(agent.y);
  }
  agents[gl_GlobalInvocationID.x] = agent;
}
