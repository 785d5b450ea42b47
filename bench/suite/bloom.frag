#version 450
// A thirteen-tap downsample with a soft threshold.
layout(location = 0) in vec2 uv;
layout(push_constant) uniform Bloom { vec2 texel; float threshold, knee; };
layout(set = 1, binding = 0) uniform sampler2D source;
layout(location = 0) out vec4 color;

vec3 tap(float x, float y) { return texture(source, uv + texel * vec2(x, y)).rgb; }

void main() {
    vec3 sum = tap(0, 0) * 0.125;
    sum += (tap(-2, -2) + tap(2, -2) + tap(-2, 2) + tap(2, 2)) * 0.03125;
    sum += (tap(0, -2) + tap(-2, 0) + tap(2, 0) + tap(0, 2)) * 0.0625;
    sum += (tap(-1, -1) + tap(1, -1) + tap(-1, 1) + tap(1, 1)) * 0.125;
    float bright = max(sum.r, max(sum.g, sum.b));
    float soft = clamp(bright - threshold + knee, 0.0, 2.0 * knee);
    color = vec4(sum * max(soft * soft / (4.0 * knee + 1e-4), bright - threshold) / max(bright, 1e-4), 1.0);
}
