#version 450
layout(location = 0) out mediump vec2 relaxed;
layout(location = 1) out vec2 moved;
layout(location = 2) out vec2 plain;
layout(location = 3) centroid out vec2 inside;
void main() {
    vec2 at = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0;
    relaxed = at * 3.0;
    moved = at.yx + 5.0;
    plain = at * at.x - 7.0;
    inside = 11.0 - at;
    gl_Position = vec4(at * 2.0 - 1.0, 0, 1) * (1.0 + at.x);
}
