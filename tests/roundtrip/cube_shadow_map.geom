#version 450
// One invocation for each face of a point light's cube, which skips what lies behind that face.
layout(triangles, invocations = 6) in;
layout(triangle_strip, max_vertices = 3) out;
layout(push_constant) uniform Light { vec3 lamp; };  //! Light = pack(0.1, 0.2, -0.05)
layout(location = 0) in vec4 point[];
layout(location = 0) out vec3 from_lamp;

vec3 seen_from_face(vec3 offset) {
  vec3 turned = gl_InvocationID < 2 ? offset.zyx : gl_InvocationID < 4 ? offset.xzy : offset;
  return (gl_InvocationID & 1) == 0 ? turned : vec3(-turned.x, turned.y, -turned.z);
}

void main() {
  precise vec3 offsets[3];
  bool in_front = false;
  for (int i = 0; i < 3; ++i) {
    offsets[i] = point[i].xyz - lamp;
    in_front = in_front || seen_from_face(offsets[i]).z > 0.125;
  }
  if (!in_front) return;
  for (int i = 0; i < 3; ++i) {
    precise vec3 seen = seen_from_face(offsets[i]);
    gl_Position = vec4(seen.xy, seen.z - 0.125, seen.z);
    gl_Layer = gl_InvocationID;
    from_lamp = offsets[i];
    EmitVertex();
  }
}
