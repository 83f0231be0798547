#version 450
// Sixteen control points for each tile of a map, seen from above.
//! vertices = 400
layout(location = 0) in vec4 swell;  //! swell = attribute("rgba16f", floats(1600))
layout(location = 0) out vec4 sea;

void main() { sea = swell; }
