#version 450
// Bloom, exposure, a filmic curve, a colour table, vignette and grain.
layout(location = 0) in vec2 uv;
layout(set = 0, binding = 2) uniform Grade {
    mat3 balance;
    float bloom_amount, vignette, grain;
    uint frame;
};
layout(set = 1, binding = 0) uniform sampler2D scene;
layout(set = 1, binding = 1) uniform sampler2D bloom;
layout(set = 1, binding = 2) uniform sampler3D table;
layout(set = 2, binding = 1) readonly buffer Meter { float average_luminance; };
layout(location = 0) out vec4 color;

uint hash(uint x) {
    x = x * 747796405u + 2891336453u;
    x = ((x >> ((x >> 28u) + 4u)) ^ x) * 277803737u;
    return (x >> 22u) ^ x;
}

vec3 to_srgb(vec3 c) { return mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c)); }

void main() {
    vec3 c = mix(texture(scene, uv).rgb, texture(bloom, uv).rgb, bloom_amount);
    c = balance * c * (0.18 / average_luminance) * (1.0 - vignette * dot(uv - 0.5, uv - 0.5));
    c = clamp(c * (2.51 * c + 0.03) / (c * (2.43 * c + 0.59) + 0.14), 0.0, 1.0);
    c = texture(table, to_srgb(c) * (31.0 / 32.0) + 0.5 / 32.0).rgb;
    uint noise = hash(uint(gl_FragCoord.x) + hash(uint(gl_FragCoord.y) + hash(frame)));
    color = vec4(c + (float(noise >> 8) / 16777216.0 - 0.5) * grain, 1.0);
}
