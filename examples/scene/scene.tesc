#version 450
// Cuts the ground finer the nearer it is, and leaves the ring as it is.
layout(vertices = 3) out;
layout(binding = 0) uniform View { mat4 view_projection; vec3 eye; };
layout(location = 0) in Vertex { vec3 position, normal; vec2 uv; } given[];
layout(location = 0) out Vertex { vec3 position, normal; vec2 uv; } corners[];
layout(location = 3) patch out float is_ground;

float level_at(vec3 point) { return point.y < -0.849 ? 200 / distance(point, eye) : 1; }

void main() {
  int id = gl_InvocationID;
  corners[gl_InvocationID].position = given[id].position;
  corners[gl_InvocationID].normal = given[id].normal;
  corners[gl_InvocationID].uv = given[id].uv;
  // Both patches at an edge give it the same level, so no crack opens.
  gl_TessLevelOuter[id] = level_at((given[(id + 1) % 3].position + given[(id + 2) % 3].position) / 2);
  if (id == 0) {
    gl_TessLevelInner[0] = level_at((given[0].position + given[1].position + given[2].position) / 3);
    is_ground = float(given[0].position.y < -0.849);
  }
}
