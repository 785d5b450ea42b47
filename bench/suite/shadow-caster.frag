#version 450
// An alpha-tested caster for a variance shadow map.
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec4 world_tangent;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec3 to_eye;
layout(push_constant) uniform Caster { float cutoff, far; };
layout(set = 1, binding = 0) uniform sampler2D base_map;
layout(location = 0) out vec4 color;

void main() {
    float depth = length(to_eye) / far;
    vec2 slope = vec2(dFdx(depth), dFdy(depth));
    if (texture(base_map, uv).a < cutoff)
        discard;
    color = vec4(depth, depth * depth + 0.25 * dot(slope, slope), 0.0, 0.0);
}
