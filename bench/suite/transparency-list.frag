#version 450
// Appends each fragment to its pixel's list.
layout(early_fragment_tests) in;
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec4 world_tangent;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec3 to_eye;
struct Node { uint color; float depth; uint next; };
layout(push_constant) uniform Glass { vec4 tint; uint capacity; };
layout(set = 1, binding = 0, r32ui) uniform coherent uimage2D heads;
layout(set = 2, binding = 1) buffer Nodes { uint used; Node nodes[]; };

void main() {
    float facing = abs(dot(normalize(world_normal), normalize(to_eye)));
    uint index = atomicAdd(used, 1u);
    if (index < capacity) {
        uint next = imageAtomicExchange(heads, ivec2(gl_FragCoord.xy), index);
        nodes[index] = Node(packUnorm4x8(vec4(tint.rgb, mix(1.0, tint.a, facing))), gl_FragCoord.z, next);
    }
}
