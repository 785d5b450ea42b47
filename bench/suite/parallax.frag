#version 450
// Parallax occlusion mapping.
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec4 world_tangent;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec3 to_eye;
layout(set = 0, binding = 2) uniform Material { vec3 sun; float relief, fewest, most; };
layout(set = 1, binding = 0) uniform sampler2D base_map;
layout(set = 1, binding = 1) uniform sampler2D normal_height;
layout(location = 0) out vec4 color;

void main() {
    vec3 n = normalize(world_normal), t = normalize(world_tangent.xyz);
    mat3 frame = mat3(t, cross(n, t) * world_tangent.w, n);
    vec3 v = normalize(to_eye * frame);
    float layer = 1.0 / mix(most, fewest, abs(v.z)), depth = 0.0;
    vec2 stride = v.xy / v.z * relief * layer, at = uv, dx = dFdx(uv), dy = dFdy(uv);
    float surface = 1.0 - textureGrad(normal_height, at, dx, dy).a, last = surface;
    while (depth < surface) {
        at -= stride;
        depth += layer;
        last = surface;
        surface = 1.0 - textureGrad(normal_height, at, dx, dy).a;
    }
    float after = surface - depth, before = last - depth + layer;
    at += stride * after / (after - before);
    if (any(lessThan(at, vec2(0.0))) || any(greaterThan(at, vec2(1.0))))
        discard;
    vec3 bumped = frame * (textureGrad(normal_height, at, dx, dy).xyz * 2.0 - 1.0);
    color = textureGrad(base_map, at, dx, dy) * (0.15 + max(dot(normalize(bumped), sun), 0.0));
}
