#version 450
// Nothing but sizes is read through set 0, and the push constants have a pointer too.
layout(location = 0) in vec2 at;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform isampler2DArray layers;
layout(binding = 1) uniform isamplerCube cube;
layout(binding = 2) buffer Words { float words[]; };
layout(push_constant) uniform Push { float pushed[4]; };
void main() {
    color = vec4(textureSize(layers, 0).xz, textureSize(cube, 0).x + words.length(),
                 pushed[words.length() - 5] + at.y);
}
