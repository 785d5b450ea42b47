#version 450
// A static mesh with a tangent frame.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 texcoord;
layout(set = 0, binding = 0) uniform Camera { mat4 view, projection; vec3 eye; };
layout(set = 0, binding = 1) uniform Object { mat4 model; mat3 normal_matrix; vec4 uv_transform; };
layout(location = 0) out vec3 world;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec4 world_tangent;
layout(location = 3) out vec2 uv;
layout(location = 4) out vec3 to_eye;

void main() {
    vec4 placed = model * vec4(position, 1.0);
    world = placed.xyz;
    world_normal = normalize(normal_matrix * normal);
    world_tangent = vec4(normalize(mat3(model) * tangent.xyz), tangent.w);
    uv = texcoord * uv_transform.xy + uv_transform.zw;
    to_eye = eye - world;
    gl_Position = projection * (view * placed);
}
