#version 450
#extension GL_KHR_shader_subgroup_shuffle : require
layout(location = 0) in vec2 at;
layout(location = 0) out vec4 color;
void main() { color = vec4(subgroupShuffle(at.x, gl_SubgroupInvocationID * 3 % 16), at, 1); }
