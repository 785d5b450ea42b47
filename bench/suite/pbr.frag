#version 450
// Metallic-roughness shading with four point lights and image-based lighting.
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec4 world_tangent;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec3 to_eye;
struct Light { vec3 position; float range; vec3 color; };
layout(set = 0, binding = 2) uniform Material {
    vec4 base_factor;
    vec3 emissive;
    float metal, rough, bump;
};
layout(set = 0, binding = 3) uniform Lights { Light lights[4]; float exposure, levels; };
layout(set = 1, binding = 0) uniform sampler2D base_map;
layout(set = 1, binding = 1) uniform sampler2D normal_map;
layout(set = 1, binding = 2) uniform sampler2D surface_map;
layout(set = 1, binding = 3) uniform sampler2D brdf_table;
layout(set = 1, binding = 4) uniform samplerCube irradiance;
layout(set = 1, binding = 5) uniform samplerCube radiance;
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
    vec4 base = texture(base_map, uv) * base_factor;
    vec3 surface = texture(surface_map, uv).rgb;
    float roughness = clamp(surface.g * rough, 0.04, 1.0), metallic = surface.b * metal;
    vec3 n = normalize(world_normal), t = normalize(world_tangent.xyz), v = normalize(to_eye);
    vec3 detail = (texture(normal_map, uv).xyz * 2.0 - 1.0) * vec3(bump, bump, 1.0);
    n = normalize(mat3(t, cross(n, t) * world_tangent.w, n) * detail);
    vec3 f0 = mix(vec3(0.04), base.rgb, metallic), albedo = base.rgb * (1.0 - metallic);
    vec3 sum = emissive;
    for (int i = 0; i < 4; i++) {
        vec3 l = lights[i].position - world;
        float d2 = dot(l, l), window = clamp(1.0 - pow(sqrt(d2) / lights[i].range, 4.0), 0.0, 1.0);
        sum += brdf(n, v, normalize(l), albedo, f0, roughness) * lights[i].color * window / d2;
    }
    vec2 split = texture(brdf_table, vec2(max(dot(n, v), 0.0), roughness)).rg;
    vec3 mirrored = textureLod(radiance, reflect(-v, n), roughness * levels).rgb;
    sum += (texture(irradiance, n).rgb * albedo + mirrored * (f0 * split.x + split.y)) * surface.r;
    color = vec4(pow(1.0 - exp(-sum * exposure), vec3(1.0 / 2.2)), base.a);
}
