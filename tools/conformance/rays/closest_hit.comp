#version 460
// Finds each ray's closest hit. Where an instance is not opaque, every third triangle is a hole.
#extension GL_EXT_ray_query : require
layout(local_size_x = 64) in;

struct Ray {
  vec3 origin;
  float least;
  vec3 direction;
  float most;
  uint mask;
  uint flags;
};
struct Hit {
  int instance;
  int primitive;
  int front;
  float t;
  vec2 barycentrics;
};

layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) readonly buffer Rays { Ray rays[]; };
layout(binding = 2) writeonly buffer Hits { Hit hits[]; };

void main() {
  Ray ray = rays[gl_GlobalInvocationID.x];
  rayQueryEXT query;
  rayQueryInitializeEXT(query, scene, ray.flags, ray.mask, ray.origin, ray.least, ray.direction,
                        ray.most);
  while (rayQueryProceedEXT(query)) {
    if (rayQueryGetIntersectionPrimitiveIndexEXT(query, false) % 3 != 0)
      rayQueryConfirmIntersectionEXT(query);
  }
  Hit hit = Hit(-1, -1, -1, 0, vec2(0));
  if (rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionTriangleEXT) {
    hit = Hit(rayQueryGetIntersectionInstanceIdEXT(query, true),
              rayQueryGetIntersectionPrimitiveIndexEXT(query, true),
              int(rayQueryGetIntersectionFrontFaceEXT(query, true)),
              rayQueryGetIntersectionTEXT(query, true),
              rayQueryGetIntersectionBarycentricsEXT(query, true));
  }
  hits[gl_GlobalInvocationID.x] = hit;
}
