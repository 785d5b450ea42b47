#version 450
layout(location = 0) in vec2 at;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform isampler2DArray layers;
layout(binding = 1) uniform isamplerCube cube;
void main() {
    color = textureGather(layers, vec3(at + 0.03, 1)) + 100 * textureGather(cube, vec3(1, at * 0.8 - 0.4));
}
