#version 450
// Averages along the velocity, with as many samples as its length needs.
layout(location = 0) in vec2 uv;
layout(push_constant) uniform Shutter { float open; };
layout(set = 1, binding = 0) uniform sampler2D scene;
layout(set = 1, binding = 1) uniform sampler2D velocities;
layout(location = 0) out vec4 color;

void main() {
    vec2 velocity = texture(velocities, uv).xy * open;
    int samples = clamp(int(length(velocity * vec2(textureSize(scene, 0)))), 1, 24);
    color = texture(scene, uv);
    for (int i = 1; i < samples; i++)
        color += textureLod(scene, uv + velocity * (float(i) / float(samples - 1) - 0.5), 0.0);
    color /= float(samples);
}
