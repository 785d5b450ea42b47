#version 450
// Skinning with dual quaternions, which keeps volume at the joints.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 texcoord;
layout(location = 4) in ivec4 joints;
layout(location = 5) in vec4 weights;
layout(set = 0, binding = 0) uniform Camera { mat4 view_projection; vec3 eye; };
layout(set = 0, binding = 1) uniform Skeleton { mat2x4 bones[128]; };
layout(location = 0) out vec3 world;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec4 world_tangent;
layout(location = 3) out vec2 uv;
layout(location = 4) out vec3 to_eye;

vec3 rotate(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

void main() {
    mat2x4 first = bones[joints[0]], blend = first * weights[0];
    for (int i = 1; i < 4; i++) {
        mat2x4 bone = bones[joints[i]];
        blend += bone * (dot(first[0], bone[0]) < 0.0 ? -weights[i] : weights[i]);
    }
    blend /= length(blend[0]);
    vec4 r = blend[0], d = blend[1];
    world = rotate(r, position) + 2.0 * (r.w * d.xyz - d.w * r.xyz + cross(r.xyz, d.xyz));
    world_normal = rotate(r, normal);
    world_tangent = vec4(rotate(r, tangent.xyz), tangent.w);
    uv = texcoord;
    to_eye = eye - world;
    gl_Position = view_projection * vec4(world, 1.0);
}
