#version 450
// A blur of any radius that stops at edges in depth.
layout(location = 0) in vec2 uv;
layout(push_constant) uniform Blur { int radius; float sigma, sharpness; };
layout(set = 1, binding = 0) uniform sampler2D source;
layout(set = 1, binding = 1) uniform sampler2D depths;
layout(location = 0) out vec4 color;

void main() {
    ivec2 center = ivec2(gl_FragCoord.xy), last = textureSize(source, 0) - 1;
    float depth = texelFetch(depths, center, 0).r, total = 0.0;
    vec4 sum = vec4(0.0);
    for (int y = -radius; y <= radius; y++) {
        for (int x = -radius; x <= radius; x++) {
            ivec2 at = clamp(center + ivec2(x, y), ivec2(0), last);
            float gap = (texelFetch(depths, at, 0).r - depth) * sharpness;
            float weight = exp(-float(x * x + y * y) / (2.0 * sigma * sigma) - gap * gap);
            sum += texelFetch(source, at, 0) * weight;
            total += weight;
        }
    }
    color = sum / total;
}
