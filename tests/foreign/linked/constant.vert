#version 450
layout(location = 0) out vec2 at;
void main() {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0;
    at = vec2(0.5, corner.y);
    gl_Position = vec4(corner * 2.0 - 1.0, 0, 1);
}
