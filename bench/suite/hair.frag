#version 450
// Two shifted anisotropic highlights, and dithered transparency.
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec4 world_tangent;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec3 to_eye;
layout(set = 0, binding = 2) uniform Hair {
    vec3 sun;
    uint frame;
    vec2 shifts, exponents;
    vec3 sheen;
};
layout(set = 1, binding = 0) uniform sampler2D base_map;
layout(set = 1, binding = 1) uniform sampler2D shift_map;
layout(location = 0) out vec4 color;
const float bayer[16] = float[](0., 8., 2., 10., 12., 4., 14., 6., 3., 11., 1., 9., 15., 7., 13., 5.);

float strand(vec3 t, vec3 h, float exponent) {
    float th = dot(t, h);
    return smoothstep(-1.0, 0.0, th) * pow(sqrt(1.0 - th * th), exponent);
}

void main() {
    vec4 base = texture(base_map, uv);
    vec2 noise = texture(shift_map, uv).rg;
    uvec2 cell = (uvec2(gl_FragCoord.xy) + frame) & 3u;
    if (base.a * 16.0 <= bayer[cell.y * 4u + cell.x])
        discard;
    vec3 n = normalize(world_normal), t = normalize(cross(n, world_tangent.xyz));
    vec3 h = normalize(sun + normalize(to_eye));
    float first = strand(normalize(t + n * (shifts.x + noise.x - 0.5)), h, exponents.x);
    float second = strand(normalize(t + n * (shifts.y + noise.x - 0.5)), h, exponents.y);
    color = vec4(base.rgb * mix(0.25, 1.0, dot(n, sun)) + first * sheen + second * noise.y * base.rgb, 1.0);
}
