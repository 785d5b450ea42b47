#version 450
// Screen-space ambient occlusion over a hemisphere of samples.
layout(location = 0) in vec2 uv;
layout(set = 0, binding = 2) uniform Kernel {
    mat4 projection;
    vec4 offsets[64];
    vec2 noise_scale;
    float radius, bias;
};
layout(set = 1, binding = 0) uniform sampler2D positions;
layout(set = 1, binding = 1) uniform sampler2D normals;
layout(set = 1, binding = 2) uniform sampler2D noise;
layout(location = 0) out vec4 color;

void main() {
    vec3 p = texture(positions, uv).xyz, n = normalize(texture(normals, uv).xyz * 2.0 - 1.0);
    vec3 random = texture(noise, uv * noise_scale).xyz, t = normalize(random - n * dot(random, n));
    mat3 frame = mat3(t, cross(n, t), n);
    float occlusion = 0.0;
    for (int i = 0; i < 64; i++) {
        vec3 probe = p + frame * offsets[i].xyz * radius;
        vec4 clip = projection * vec4(probe, 1.0);
        float depth = texture(positions, clip.xy / clip.w * 0.5 + 0.5).z;
        occlusion += (depth >= probe.z + bias ? 1.0 : 0.0) * smoothstep(0.0, 1.0, radius / abs(p.z - depth));
    }
    color = vec4(1.0 - occlusion / 64.0);
}
