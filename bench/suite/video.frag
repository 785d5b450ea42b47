#version 450
// Planar YCbCr to RGB, with a colour key.
layout(location = 0) in vec2 uv;
layout(push_constant) uniform Key { vec2 key, tolerance; };
layout(set = 1, binding = 0) uniform sampler2D luma;
layout(set = 1, binding = 1) uniform sampler2D chroma;
layout(location = 0) out vec4 color;

void main() {
    vec3 yuv = vec3(texture(luma, uv).r - 0.0625, texture(chroma, uv).rg - 0.5);
    mat3 bt709 = mat3(1.164, 1.164, 1.164, 0.0, -0.213, 2.112, 1.793, -0.533, 0.0);
    color = vec4(clamp(bt709 * yuv, 0.0, 1.0), smoothstep(tolerance.x, tolerance.y, distance(yuv.yz, key)));
}
