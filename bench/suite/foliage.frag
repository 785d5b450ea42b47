#version 450
// Two-sided leaves with light through them, and alpha sharpened for coverage.
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec4 world_tangent;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec3 to_eye;
layout(set = 0, binding = 2) uniform Leaves { vec3 sun; float cutoff; vec3 glow; float fade; };
layout(set = 1, binding = 0) uniform sampler2D base_map;
layout(set = 1, binding = 1) uniform sampler2D thickness_map;
layout(location = 0) out vec4 color;

void main() {
    vec4 base = texture(base_map, uv);
    float alpha = base.a * (1.0 + max(textureQueryLod(base_map, uv).x, 0.0) * 0.25);
    if (alpha < cutoff * 0.5 || length(to_eye) > fade)
        demote;
    vec3 v = normalize(to_eye), n = faceforward(normalize(world_normal), -v, world_normal);
    float through = pow(clamp(dot(v, -(sun + n * 0.3)), 0.0, 1.0), 4.0) * texture(thickness_map, uv).r;
    color.rgb = base.rgb * (max(dot(n, sun) * 0.6 + 0.4, 0.0) + glow * through);
    color.a = (alpha - cutoff) / max(fwidth(alpha), 0.0001) + 0.5;
}
