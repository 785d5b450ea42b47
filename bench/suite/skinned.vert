#version 450
// Linear blend skinning with four joints a vertex.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 texcoord;
layout(location = 4) in uvec4 joints;
layout(location = 5) in vec4 weights;
layout(set = 0, binding = 0) uniform Camera { mat4 view_projection; vec3 eye; };
layout(set = 2, binding = 0) readonly buffer Skeleton { mat4 bones[]; };
layout(location = 0) out vec3 world;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec4 world_tangent;
layout(location = 3) out vec2 uv;
layout(location = 4) out vec3 to_eye;

void main() {
    mat4 skin = weights.x * bones[joints.x] + weights.y * bones[joints.y] +
                weights.z * bones[joints.z] + weights.w * bones[joints.w];
    vec4 placed = skin * vec4(position, 1.0);
    world = placed.xyz;
    world_normal = mat3(skin) * normal;
    world_tangent = vec4(mat3(skin) * tangent.xyz, tangent.w);
    uv = texcoord;
    to_eye = eye - world;
    gl_Position = view_projection * placed;
}
