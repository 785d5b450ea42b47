#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

void main() {
    vec4 table[40];
    for (int i = 0; i < 20 + scatter(); i++)
        table[i] = a * float(i);
    color = table[scatter() + 3] + texture(image, table[scatter()].xy * 0.1);
}
