#version 450
// Particles as camera-facing quads, six vertices each, with no vertex buffer.
struct Particle { vec3 position; float age; vec3 velocity; float size; vec4 color; };
layout(set = 0, binding = 0) uniform Camera { mat4 view, projection; };
layout(set = 2, binding = 0) readonly buffer Particles { Particle particles[]; };
layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 tint;
const vec2 corners[6] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(1, 1),
                               vec2(-1, -1), vec2(1, 1), vec2(-1, 1));

void main() {
    Particle particle = particles[gl_VertexIndex / 6];
    vec2 corner = corners[gl_VertexIndex % 6];
    float angle = particle.age * 2.0 + particle.velocity.x;
    vec4 center = view * vec4(particle.position, 1.0);
    center.xy += mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * corner * particle.size;
    uint frame = uint(particle.age * 16.0);
    uv = (corner * 0.5 + 0.5 + vec2(frame % 4u, frame / 4u)) * 0.25;
    tint = particle.color * vec4(1.0, 1.0, 1.0, 1.0 - particle.age);
    gl_Position = projection * center;
}
