#version 450
// Instanced plants that sway.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 texcoord;
struct Plant { vec3 origin; float scale, angle, stiffness; };
layout(set = 0, binding = 0) uniform Camera { mat4 view_projection; vec3 eye; };
layout(set = 0, binding = 1) uniform Weather { vec2 wind; float time, gust; };
layout(set = 2, binding = 0) readonly buffer Plants { Plant plants[]; };
layout(location = 0) out vec3 world;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec4 world_tangent;
layout(location = 3) out vec2 uv;
layout(location = 4) out vec3 to_eye;

vec4 smooth_triangle(vec4 x) {
    vec4 t = abs(fract(x + 0.5) * 2.0 - 1.0);
    return t * t * (3.0 - 2.0 * t);
}

void main() {
    Plant plant = plants[gl_InstanceIndex];
    float s = sin(plant.angle), c = cos(plant.angle);
    mat3 turn = mat3(c, 0, -s, 0, 1, 0, s, 0, c);
    vec3 p = turn * position * plant.scale;
    float phase = dot(plant.origin, vec3(1.0)) + time;
    vec4 waves = smooth_triangle(phase * vec4(1.975, 0.793, 0.375, 0.193));
    float bend = p.y * p.y / plant.stiffness, reach = length(p);
    p.xz += wind * bend * (1.0 + gust * (waves.xz + waves.yw));
    world = plant.origin + normalize(p) * reach;
    world_normal = turn * normal;
    world_tangent = vec4(turn[0], 1.0);
    uv = texcoord;
    to_eye = eye - world;
    gl_Position = view_projection * vec4(world, 1.0);
}
