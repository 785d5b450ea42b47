#version 450
// RADV enables the centre's weights with W, though nothing reads them.
layout(location = 0) centroid in vec2 at;
layout(location = 0) out vec4 color;
void main() { color = vec4(at, gl_FragCoord.w, 1); }
