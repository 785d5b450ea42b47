#version 450
// Sorts a pixel's list of fragments, and blends them.
struct Node { uint color; float depth; uint next; };
layout(set = 1, binding = 0, r32ui) uniform readonly uimage2D heads;
layout(set = 2, binding = 1) readonly buffer Nodes { uint used; Node nodes[]; };
layout(location = 0) out vec4 color;

void main() {
    uint colors[8];
    float depths[8];
    int count = 0;
    for (uint at = imageLoad(heads, ivec2(gl_FragCoord.xy)).r; at != ~0u && count < 8; at = nodes[at].next) {
        int i = count++;
        for (; i > 0 && depths[i - 1] < nodes[at].depth; i--) {
            depths[i] = depths[i - 1];
            colors[i] = colors[i - 1];
        }
        depths[i] = nodes[at].depth;
        colors[i] = nodes[at].color;
    }
    color = vec4(0.0, 0.0, 0.0, 1.0);
    for (int i = 0; i < count; i++) {
        vec4 layer = unpackUnorm4x8(colors[i]);
        color = vec4(mix(color.rgb, layer.rgb, layer.a), color.a * (1.0 - layer.a));
    }
}
