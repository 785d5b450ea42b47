#version 450
// Screen-space reflections: a march, then a binary search.
layout(location = 0) in vec2 uv;
layout(set = 0, binding = 2) uniform View { mat4 projection; float stride, thickness; int steps; };
layout(set = 1, binding = 0) uniform sampler2D positions;
layout(set = 1, binding = 1) uniform sampler2D normals;
layout(set = 1, binding = 2) uniform sampler2D scene;
layout(location = 0) out vec4 color;

vec2 project(vec3 p) {
    vec4 clip = projection * vec4(p, 1.0);
    return clip.xy / clip.w * 0.5 + 0.5;
}

float behind(vec3 p) { return textureLod(positions, project(p), 0.0).z - p.z; }

bool march(inout vec3 p, vec3 ray) {
    for (int i = 0; i < steps; i++) {
        p += ray;
        float gap = behind(p);
        if (gap > 0.0 && gap < thickness)
            return true;
        if (p.z > 0.0)
            break;
    }
    return false;
}

void main() {
    vec4 surface = texture(normals, uv);
    vec3 p = texture(positions, uv).xyz, ray = reflect(normalize(p), normalize(surface.xyz)) * stride;
    color = vec4(0.0);
    if (surface.w > 0.8 || !march(p, ray))
        return;
    for (int i = 0; i < 5; i++) {
        ray *= 0.5;
        p += behind(p) > 0.0 ? -ray : ray;
    }
    vec2 hit = project(p), edge = smoothstep(0.3, 0.5, abs(hit - 0.5));
    color = vec4(textureLod(scene, hit, surface.w * 6.0).rgb, clamp(1.0 - edge.x - edge.y, 0.0, 1.0));
}
