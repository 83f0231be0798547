#version 450
// Curved point-normal triangles. Three invocations copy the corners and six place the edges'
// points; the tenth reads theirs to place the centre. An inner level of 2 makes each patch a fan.
layout(vertices = 10) out;
layout(location = 0) in vec4 point[];
layout(location = 1) in vec3 facing[];
layout(location = 0) out vec3 net[];
layout(location = 1) patch out vec3 normals[3];

void main() {
  int id = gl_InvocationID;
  int near = id % 3, far = (near + id / 3) % 3;
  precise vec3 along = point[far].xyz - point[near].xyz;
  // A normal's last bits depend on who decodes it.
  precise vec3 normal = round(facing[near] * 255) * (1.0 / 256);
  precise vec3 shares = along * normal;
  precise vec3 placed = point[near].xyz + (along - (shares.x + shares.y + shares.z) * normal) * 0.33333334;
  net[gl_InvocationID] = placed;
  if (id < 3) {
    normals[id] = facing[id];
    float height = max(point[(id + 1) % 3].y, point[(id + 2) % 3].y);
    gl_TessLevelOuter[id] = height > 0.4 ? 3.5 : height > -0.2 ? 1.25 : 1;
  }
  barrier();
  if (id == 9) {
    precise vec3 centre = (net[0] + net[1] + net[2]) * -0.16666667;
    for (int i = 3; i < 9; ++i) centre += net[i] * 0.25;
    net[gl_InvocationID] = centre;
    gl_TessLevelInner[0] = 2;
  }
}
