#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(set = 2, binding = 4) buffer Words { uint words[8]; };

void main() {
    color = texture(image, a.xy);
    if (scatter() > 3)
        atomicMax(words[7], 0u);
    if (scatter() == 2)
        demote;
    uint old = atomicOr(words[6], 0u);
    color += texture(image, color.xy) + float(old >> 24) / 64.0;
}
