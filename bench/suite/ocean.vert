#version 450
// A sum of Gerstner waves.
layout(location = 0) in vec2 grid;
struct Wave { vec2 direction; float steepness, wavelength; };
layout(set = 0, binding = 0) uniform Camera { mat4 view_projection; vec3 eye; };
layout(set = 0, binding = 1) uniform Sea { Wave waves[6]; float time; };
layout(location = 0) out vec3 world;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec4 world_tangent;
layout(location = 3) out vec2 uv;
layout(location = 4) out vec3 to_eye;

void main() {
    vec3 p = vec3(grid.x, 0.0, grid.y), along = vec3(1, 0, 0), across = vec3(0, 0, 1);
    for (int i = 0; i < 6; i++) {
        vec2 d = waves[i].direction;
        float k = 6.2831853 / waves[i].wavelength, q = waves[i].steepness;
        float phase = k * (dot(d, grid) - sqrt(9.8 / k) * time);
        float s = sin(phase), c = cos(phase);
        p += q / k * vec3(d.x * c, s, d.y * c);
        along += q * d.x * vec3(-d.x * s, c, -d.y * s);
        across += q * d.y * vec3(-d.x * s, c, -d.y * s);
    }
    world = p;
    world_normal = normalize(cross(across, along));
    world_tangent = vec4(along, 1.0);
    uv = grid * 0.05;
    to_eye = eye - p;
    gl_Position = view_projection * vec4(p, 1.0);
}
