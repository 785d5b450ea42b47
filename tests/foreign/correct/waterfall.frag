#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(set = 2, binding = 3) uniform sampler2D images[2];

void main() { color = texture(images[nonuniformEXT(int(gl_FragCoord.x) >> 1 & 1)], a.xy); }
