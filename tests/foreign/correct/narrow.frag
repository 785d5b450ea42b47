#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

void main() {
    float16_t x = float16_t(a.x);
    for (int i = 0; i < scatter(); i++)
        x = x * 0.5hf + 0.25hf;
    uint64_t wide = uint64_t(scatter() + 1) * 0x100000001ul / uint64_t(gl_FragCoord.x + 1.0);
    color = vec4(x, float(wide & 255ul) / 255.0, float(int16_t(scatter()) * 3s), 1.0);
}
