#version 450
// Four terrain layers, blended by height.
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec4 world_tangent;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec3 to_eye;
layout(set = 0, binding = 2) uniform Layers { vec4 tiling; vec3 sun; float sharpness; vec4 haze; };
layout(set = 1, binding = 0) uniform sampler2D control;
layout(set = 1, binding = 1) uniform sampler2DArray albedos;
layout(set = 1, binding = 2) uniform sampler2DArray normals;
layout(location = 0) out vec4 color;

void main() {
    vec4 weights = texture(control, uv), layers[4];
    for (int i = 0; i < 4; i++) {
        layers[i] = texture(albedos, vec3(world.xz * tiling[i], i));
        weights[i] += layers[i].a;
    }
    float top = max(max(weights.x, weights.y), max(weights.z, weights.w));
    weights = max(weights - top + sharpness, 0.0);
    weights /= dot(weights, vec4(1.0));
    vec3 albedo = vec3(0.0);
    vec2 slope = vec2(0.0);
    for (int i = 0; i < 4; i++) {
        albedo += layers[i].rgb * weights[i];
        slope += (texture(normals, vec3(world.xz * tiling[i], i)).xy - 0.5) * weights[i];
    }
    vec3 n = normalize(world_normal + vec3(slope.x, 0.0, slope.y));
    vec3 lit = albedo * (max(dot(n, sun), 0.0) + 0.2 * (n.y * 0.5 + 0.5));
    color = vec4(mix(haze.rgb, lit, exp(-length(to_eye) * haze.a)), 1.0);
}
