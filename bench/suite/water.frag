#version 450
// Refraction, reflection, absorption and foam.
layout(location = 0) in vec3 world;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec4 world_tangent;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec3 to_eye;
layout(set = 0, binding = 2) uniform Water {
    vec3 sun;
    float time;
    vec3 absorption;
    float near;
    vec2 pixel_size;
    float far;
};
layout(set = 1, binding = 0) uniform sampler2D ripples;
layout(set = 1, binding = 1) uniform sampler2D scene;
layout(set = 1, binding = 2) uniform sampler2D depths;
layout(set = 1, binding = 3) uniform samplerCube sky;
layout(location = 0) out vec4 color;

float linear_depth(float z) { return near * far / (far - z * (far - near)); }

void main() {
    vec4 a = texture(ripples, uv + time * vec2(0.02, 0.01)), b = texture(ripples, uv * 2.7 - time * 0.03);
    vec3 n = normalize(world_normal + vec3(a.x + b.x - 1.0, 0.0, a.y + b.y - 1.0) * 0.4);
    vec3 v = normalize(to_eye);
    vec2 screen = gl_FragCoord.xy * pixel_size, bent = screen + refract(-v, n, 0.75).xz * 0.02;
    float thickness = linear_depth(texture(depths, bent).r) - linear_depth(gl_FragCoord.z);
    if (thickness < 0.0) {
        bent = screen;
        thickness = 0.0;
    }
    vec3 below = texture(scene, bent).rgb * exp(-absorption * thickness), r = reflect(-v, n);
    vec3 above = texture(sky, r).rgb + pow(max(dot(r, sun), 0.0), 256.0);
    float fresnel = 0.02 + 0.98 * pow(1.0 - max(dot(n, v), 0.0), 5.0);
    float foam = (1.0 - smoothstep(0.0, 0.5, thickness)) * a.a * b.a;
    color = vec4(mix(below, above, fresnel) + foam, 1.0);
}
