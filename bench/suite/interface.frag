#version 450
// A textured, tinted quad.
layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 tint;
layout(set = 1, binding = 0) uniform sampler2D atlas;
layout(location = 0) out vec4 color;

void main() {
    color = tint * texture(atlas, uv);
}
