#version 450
// Two-dimensional quads with a packed colour.
layout(location = 0) in vec2 position;
layout(location = 1) in vec2 texcoord;
layout(location = 2) in uint packed_color;
layout(push_constant) uniform Screen { vec2 scale, offset; };
layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 tint;

void main() {
    uv = texcoord;
    tint = unpackUnorm4x8(packed_color);
    gl_Position = vec4(position * scale + offset, 0.0, 1.0);
}
