#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

void main() {
    color = texture(image, a.xy);
    gl_SampleMask[0] = gl_SampleMaskIn[0];
    for (int i = 0; i < scatter(); i++) {
        if (i == int(gl_FragCoord.y) % 13)
            discard;
        color += a * 0.1;
    }
}
