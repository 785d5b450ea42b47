#version 450
// Blend shapes read from a buffer, skipping those with no weight.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 texcoord;
struct Delta { vec4 position, normal; };
layout(set = 0, binding = 0) uniform Camera { mat4 view_projection; vec3 eye; };
layout(set = 0, binding = 1) uniform Object {
    mat4 model;
    int targets, vertices;
    vec4 weights[16];
};
layout(set = 2, binding = 0) readonly buffer Shapes { Delta deltas[]; };
layout(location = 0) out vec3 world;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec4 world_tangent;
layout(location = 3) out vec2 uv;
layout(location = 4) out vec3 to_eye;

void main() {
    vec3 p = position, n = normal;
    for (int i = 0; i < targets; i++) {
        float weight = weights[i / 4][i % 4];
        if (weight == 0.0)
            continue;
        Delta delta = deltas[i * vertices + gl_VertexIndex];
        p += weight * delta.position.xyz;
        n += weight * delta.normal.xyz;
    }
    world = (model * vec4(p, 1.0)).xyz;
    world_normal = normalize(transpose(inverse(mat3(model))) * n);
    world_tangent = vec4(mat3(model) * tangent.xyz, tangent.w);
    uv = texcoord;
    to_eye = eye - world;
    gl_Position = view_projection * vec4(world, 1.0);
}
