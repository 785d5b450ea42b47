#version 450
// One triangle that covers the window, with a position that sways from frame to frame.
layout(push_constant) uniform Wind { float angle; };
layout(location = 0) out vec2 p;

void main() {
  vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0;
  p = mat2(cos(angle), -sin(angle), sin(angle), cos(angle)) * corner;
  gl_Position = vec4(corner, 0.0, 1.0);
}
