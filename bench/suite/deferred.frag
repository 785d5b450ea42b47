#version 450
// Lights a G-buffer, with positions rebuilt from depth.
layout(location = 0) in vec2 uv;
layout(set = 0, binding = 2) uniform Frame {
    mat4 unproject;
    vec3 eye;
    int count;
    vec4 spheres[64], colors[64];
};
layout(set = 1, binding = 0) uniform sampler2D depths;
layout(set = 1, binding = 1) uniform sampler2D albedos;
layout(set = 1, binding = 2) uniform sampler2D normals;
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

vec3 from_octahedron(vec2 e) {
    vec3 n = vec3(e, 1.0 - abs(e.x) - abs(e.y));
    float fold = clamp(-n.z, 0.0, 1.0);
    n.xy += vec2(n.x >= 0.0 ? -fold : fold, n.y >= 0.0 ? -fold : fold);
    return normalize(n);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float depth = texelFetch(depths, pixel, 0).r;
    if (depth == 1.0) {
        color = vec4(0.0);
        return;
    }
    vec4 p = unproject * vec4(uv * 2.0 - 1.0, depth, 1.0);
    vec4 base = texelFetch(albedos, pixel, 0), surface = texelFetch(normals, pixel, 0);
    vec3 world = p.xyz / p.w, n = from_octahedron(surface.xy * 2.0 - 1.0), v = normalize(eye - world);
    vec3 f0 = mix(vec3(0.04), base.rgb, surface.w), sum = base.rgb * base.a * 0.05;
    for (int i = 0; i < count; i++) {
        vec3 l = spheres[i].xyz - world;
        float falloff = max(1.0 - length(l) / spheres[i].w, 0.0);
        if (falloff > 0.0)
            sum += brdf(n, v, normalize(l), base.rgb, f0, surface.z) * colors[i].rgb * falloff * falloff;
    }
    color = vec4(sum, 1.0);
}
