#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

void main() {
    color = texture(image, a.xy);
    if (scatter() > 4)
        color.x += float(subgroupInclusiveAdd(scatter()) - subgroupExclusiveAdd(scatter()));
    color += dFdx(a);
}
