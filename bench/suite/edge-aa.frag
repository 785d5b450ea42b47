#version 450
// Finds an edge from luminance, walks to its ends, and blends across it.
layout(location = 0) in vec2 uv;
layout(push_constant) uniform Screen { vec2 texel; };
layout(set = 1, binding = 0) uniform sampler2D scene;
layout(location = 0) out vec4 color;

float luma(vec4 c) { return dot(c.rgb, vec3(0.299, 0.587, 0.114)); }

float walk(vec2 from, vec2 stride, float average, float gradient) {
    float reach = 1.0;
    for (int i = 0; i < 6; i++) {
        if (abs(luma(textureLod(scene, from + stride * reach, 0.0)) - average) >= gradient)
            break;
        reach += i < 2 ? 1.0 : 2.0;
    }
    return reach;
}

void main() {
    color = textureLod(scene, uv, 0.0);
    float m = luma(color);
    float n = luma(textureLodOffset(scene, uv, 0.0, ivec2(0, -1))), s = luma(textureLodOffset(scene, uv, 0.0, ivec2(0, 1)));
    float w = luma(textureLodOffset(scene, uv, 0.0, ivec2(-1, 0))), e = luma(textureLodOffset(scene, uv, 0.0, ivec2(1, 0)));
    float high = max(m, max(max(n, s), max(w, e))), range = high - min(m, min(min(n, s), min(w, e)));
    if (range < max(0.0312, high * 0.125))
        return;
    bool level = abs(n + s - 2.0 * m) >= abs(w + e - 2.0 * m);
    float before = level ? n : w, after = level ? s : e;
    vec2 across = level ? vec2(0.0, texel.y) : vec2(texel.x, 0.0), along = texel - across;
    if (abs(before - m) >= abs(after - m)) {
        across = -across;
        after = before;
    }
    float average = 0.5 * (m + after), gradient = 0.25 * abs(after - m);
    float back = walk(uv + across * 0.5, -along, average, gradient);
    float ahead = walk(uv + across * 0.5, along, average, gradient);
    float fine = smoothstep(0.0, 1.0, abs((n + s + w + e) * 0.25 - m) / range);
    color = textureLod(scene, uv + across * max(0.5 - min(back, ahead) / (back + ahead), fine * fine * 0.75), 0.0);
}
