#version 450
// Forward shading over the lights listed for this pixel's cluster.
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec4 world_tangent;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec3 to_eye;
struct Light { vec3 position; float range; vec3 color; uint kind; vec3 axis; float cone; };
layout(set = 0, binding = 2) uniform Grid {
    uvec3 cells;
    float tile, depth_scale, depth_bias, roughness;
};
layout(set = 1, binding = 0) uniform sampler2D base_map;
layout(set = 2, binding = 1) readonly buffer Lights { Light lights[]; };
layout(set = 2, binding = 2) readonly buffer Clusters { uvec2 spans[]; };
layout(set = 2, binding = 3) readonly buffer Lists { uint indices[]; };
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

void main() {
    vec3 albedo = texture(base_map, uv).rgb, n = normalize(world_normal), v = normalize(to_eye);
    uint slice = uint(max(log2(1.0 / gl_FragCoord.w) * depth_scale + depth_bias, 0.0));
    uvec2 cell = uvec2(gl_FragCoord.xy / tile);
    uvec2 span = spans[cell.x + cells.x * (cell.y + cells.y * slice)];
    vec3 sum = albedo * 0.03;
    for (uint i = 0u; i < span.y; i++) {
        Light light = lights[indices[span.x + i]];
        vec3 l = light.position - world;
        float d = length(l);
        if (d > light.range)
            continue;
        l /= d;
        float falloff = 1.0 / (1.0 + d * d);
        if (light.kind == 1u)
            falloff *= smoothstep(light.cone, light.cone + 0.05, dot(-l, light.axis));
        sum += brdf(n, v, l, albedo, vec3(0.04), roughness) * light.color * falloff;
    }
    color = vec4(sum, 1.0);
}
