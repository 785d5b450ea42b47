#version 450
// Cascaded shadow maps with a three by three filter.
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec4 world_tangent;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec3 to_eye;
layout(set = 0, binding = 2) uniform Sun { mat4 to_light[4]; vec4 splits; vec3 sun; float bias; };
layout(set = 1, binding = 0) uniform sampler2D base_map;
layout(set = 1, binding = 1) uniform sampler2DArrayShadow shadows;
layout(location = 0) out vec4 color;

float visibility(vec3 p, int cascade) {
    vec2 texel = 1.0 / vec2(textureSize(shadows, 0).xy);
    float sum = 0.0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            sum += texture(shadows, vec4(p.xy + vec2(x, y) * texel, cascade, p.z));
    return sum / 9.0;
}

void main() {
    float depth = length(to_eye);
    int cascade = 0;
    for (int i = 0; i < 3; i++)
        if (depth > splits[i])
            cascade = i + 1;
    vec3 n = normalize(world_normal);
    vec4 p = to_light[cascade] * vec4(world + n * bias * float(cascade + 1), 1.0);
    float light = visibility(p.xyz / p.w, cascade) * max(dot(n, sun), 0.0);
    color = vec4(texture(base_map, uv).rgb * (0.1 + light), 1.0);
}
