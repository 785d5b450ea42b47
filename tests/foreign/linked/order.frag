#version 450
// RADV orders inputs by how they are declared, and not by how they are read.
layout(location = 0) in mediump vec2 relaxed;
layout(location = 1) in vec2 moved;
layout(location = 2) in vec2 plain;
layout(location = 3) centroid in vec2 inside;
layout(location = 0) out vec4 color;
void main() {
    highp vec2 wide = relaxed;
    color = vec4(wide + 2.0 * plain, interpolateAtCentroid(moved) + 3.0 * inside);
}
