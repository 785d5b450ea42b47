#version 450
// Rock textured along three axes, with snow on what faces up.
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec4 world_tangent;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec3 to_eye;
layout(set = 0, binding = 2) uniform Rock { vec3 sun; float scale, contrast, snow_line; };
layout(set = 1, binding = 0) uniform sampler2D base_map;
layout(set = 1, binding = 1) uniform sampler2D normal_map;
layout(location = 0) out vec4 color;

vec3 bump(vec2 at, vec3 n) {
    vec3 detail = texture(normal_map, at).xyz * 2.0 - 1.0;
    return vec3(detail.xy + n.xy, abs(detail.z) * n.z);
}

void main() {
    vec3 n = normalize(world_normal), p = world * scale, w = pow(abs(n), vec3(contrast));
    w /= w.x + w.y + w.z;
    vec3 albedo = texture(base_map, p.zy).rgb * w.x + texture(base_map, p.xz).rgb * w.y +
                  texture(base_map, p.xy).rgb * w.z;
    n = normalize(bump(p.zy, n.zyx).zyx * w.x + bump(p.xz, n.xzy).xzy * w.y + bump(p.xy, n) * w.z);
    albedo = mix(albedo, vec3(0.95), smoothstep(0.6, 0.8, n.y) * step(snow_line, world.y));
    color = vec4(albedo * (0.2 + max(dot(n, sun), 0.0)), 1.0);
}
