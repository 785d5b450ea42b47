#version 450
// Banded light, a rim, and hatching in the shade.
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec4 world_tangent;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec3 to_eye;
layout(set = 0, binding = 2) uniform Style { vec3 sun; float rim; vec4 tones[4]; };
layout(set = 1, binding = 0) uniform sampler2D base_map;
layout(location = 0) out vec4 color;

void main() {
    vec3 n = normalize(world_normal), base = texture(base_map, uv).rgb;
    float light = dot(n, sun);
    vec4 tone;
    if (light > 0.9)
        tone = tones[0];
    else if (light > 0.5)
        tone = tones[1];
    else if (light > 0.1)
        tone = tones[2];
    else
        tone = mod(gl_FragCoord.x + gl_FragCoord.y, 6.0) < 1.5 ? tones[3] * 0.5 : tones[3];
    float edge = 1.0 - max(dot(n, normalize(to_eye)), 0.0), width = fwidth(edge);
    color = vec4(base * tone.rgb + smoothstep(rim - width, rim + width, edge) * tone.a, 1.0);
}
