#version 450
// Spherical-harmonic ambient light and a box-projected reflection.
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec4 world_tangent;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec3 to_eye;
layout(set = 0, binding = 2) uniform Probe { vec3 sh[9]; vec3 low, high, center; float gloss; };
layout(set = 1, binding = 0) uniform sampler2D base_map;
layout(set = 1, binding = 1) uniform samplerCube reflection;
layout(location = 0) out vec4 color;

vec3 ambient(vec3 n) {
    return sh[0] * 0.282095 + (sh[1] * n.y + sh[2] * n.z + sh[3] * n.x) * 0.488603 +
           (sh[4] * n.x * n.y + sh[5] * n.y * n.z + sh[7] * n.x * n.z) * 1.092548 +
           sh[6] * 0.315392 * (3.0 * n.z * n.z - 1.0) + sh[8] * 0.546274 * (n.x * n.x - n.y * n.y);
}

void main() {
    vec3 n = normalize(world_normal), r = reflect(-normalize(to_eye), n);
    vec3 walls = max((high - world) / r, (low - world) / r);
    vec3 hit = world + r * min(min(walls.x, walls.y), walls.z);
    vec3 mirrored = textureLod(reflection, hit - center, (1.0 - gloss) * 7.0).rgb;
    color = vec4(texture(base_map, uv).rgb * max(ambient(n), 0.0) + mirrored * gloss * 0.2, 1.0);
}
