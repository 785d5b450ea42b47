#version 450
// Percentage-closer soft shadows: a search for blockers, then a rotated disc.
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec4 world_tangent;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec3 to_eye;
layout(set = 0, binding = 2) uniform Lamp { mat4 to_light; vec3 lamp; float size; int taps; };
layout(set = 1, binding = 0) uniform sampler2D depths;
layout(set = 1, binding = 1) uniform sampler2DShadow shadows;
layout(location = 0) out vec4 color;
const vec2 disc[12] = vec2[](
    vec2(0.20, 0.00), vec2(-0.26, 0.24), vec2(0.04, -0.45), vec2(0.33, 0.43), vec2(-0.60, -0.11),
    vec2(0.57, -0.36), vec2(-0.19, 0.71), vec2(-0.36, -0.70), vec2(0.79, 0.29), vec2(-0.82, 0.34),
    vec2(0.40, -0.85), vec2(0.29, 0.93));

float shadow(vec3 p) {
    float blockers = 0.0, total = 0.0;
    for (int i = 0; i < 12; i++) {
        float depth = textureLod(depths, p.xy + disc[i] * size, 0.0).r;
        if (depth < p.z) {
            total += depth;
            blockers += 1.0;
        }
    }
    if (blockers == 0.0)
        return 1.0;
    float average = total / blockers, radius = size * (p.z - average) / average;
    float angle = 6.2831853 * fract(52.98 * fract(dot(gl_FragCoord.xy, vec2(0.0671, 0.00584))));
    mat2 turn = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * radius;
    float sum = 0.0;
    for (int i = 0; i < taps; i++)
        sum += textureLod(shadows, vec3(p.xy + turn * disc[i], p.z), 0.0);
    return sum / float(taps);
}

void main() {
    vec4 p = to_light * vec4(world, 1.0);
    float lambert = max(dot(normalize(world_normal), normalize(lamp - world)), 0.0);
    color = vec4(vec3(lambert * shadow(p.xyz / p.w)), 1.0);
}
