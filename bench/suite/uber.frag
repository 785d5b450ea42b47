#version 450
// One material shader whose features are chosen by uniform flags.
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec4 world_tangent;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec3 to_eye;
layout(set = 0, binding = 2) uniform Material {
    vec4 base_factor;
    vec3 sun;
    uint features;
    vec3 emissive;
    int debug_view;
    float cutoff, roughness, coat;
};
layout(set = 1, binding = 0) uniform sampler2D base_map;
layout(set = 1, binding = 1) uniform sampler2D normal_map;
layout(set = 1, binding = 2) uniform sampler2D emissive_map;
layout(location = 0) out vec4 color;

vec3 brdf(vec3 n, vec3 v, vec3 l, vec3 albedo, vec3 f0, float roughness) {
    vec3 h = normalize(v + l);
    float nl = max(dot(n, l), 0.0), nv = max(dot(n, v), 1e-4), nh = max(dot(n, h), 0.0);
    float a = roughness * roughness, d = nh * nh * (a * a - 1.0) + 1.0;
    float distribution = a * a / (3.14159265 * d * d);
    float visibility = 0.5 / mix(2.0 * nl * nv, nl + nv, a);
    vec3 fresnel = f0 + (1.0 - f0) * pow(clamp(1.0 - dot(h, v), 0.0, 1.0), 5.0);
    return ((1.0 - fresnel) * albedo / 3.14159265 + distribution * visibility * fresnel) * nl;
}

bool has(uint bit) { return (features & (1u << bit)) != 0u; }

void main() {
    vec4 base = base_factor;
    vec3 n = normalize(world_normal), v = normalize(to_eye), smooth_normal = n, glow = emissive;
    if (has(0u))
        base *= texture(base_map, uv);
    if (has(1u)) {
        vec3 t = normalize(world_tangent.xyz - n * dot(n, world_tangent.xyz));
        n = normalize(mat3(t, cross(n, t), n) * (texture(normal_map, uv).xyz * 2.0 - 1.0));
    }
    if (has(2u))
        glow *= texture(emissive_map, uv).rgb;
    if (has(3u) && base.a < cutoff)
        discard;
    vec3 lit = has(4u) ? base.rgb : brdf(n, v, sun, base.rgb, vec3(0.04), roughness);
    if (has(5u))
        lit = mix(lit, brdf(smooth_normal, v, sun, vec3(0.0), vec3(0.04), 0.1), coat);
    switch (debug_view) {
    case 1: color = vec4(n * 0.5 + 0.5, 1.0); break;
    case 2: color = vec4(fract(uv), 0.0, 1.0); break;
    case 3: color = base; break;
    default: color = vec4(lit + glow, base.a); break;
    }
}
