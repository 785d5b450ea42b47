#version 460
layout(location = 0) in float weight;
layout(location = 0) flat out vec4 seen;
layout(binding = 0) uniform Scale { float scale; };
void main() {
    int corner = gl_VertexIndex - gl_BaseVertex;
    seen = vec4(gl_BaseVertex, gl_VertexIndex, gl_InstanceIndex, weight) * scale;
    gl_Position = vec4((corner & 1) * 4 - 1, (corner >> 1) * 4 - 1, 0, 1);
}
