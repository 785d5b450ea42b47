#version 450
// Single Rayleigh and Mie scattering.
layout(location = 0) in vec3 direction;
layout(set = 0, binding = 2) uniform Air {
    vec3 sun;
    float power;
    vec3 rayleigh;
    float mie;
    int steps;
};
layout(location = 0) out vec4 color;
const float ground = 6371e3, top = 6471e3;

float to_space(vec3 p, vec3 ray) {
    float b = dot(p, ray);
    return -b + sqrt(b * b - dot(p, p) + top * top);
}

vec2 density(vec3 p) { return exp((ground - length(p)) / vec2(8000.0, 1200.0)); }

void main() {
    vec3 ray = normalize(direction), eye = vec3(0.0, ground + 500.0, 0.0), blue = vec3(0.0), haze = vec3(0.0);
    float stride = to_space(eye, ray) / float(steps);
    vec2 depth = vec2(0.0);
    for (int i = 0; i < steps; i++) {
        vec3 p = eye + ray * stride * (float(i) + 0.5);
        vec2 here = density(p) * stride;
        depth += here;
        vec2 total = depth;
        float sun_stride = to_space(p, sun) / 4.0;
        for (int k = 0; k < 4; k++)
            total += density(p + sun * sun_stride * (float(k) + 0.5)) * sun_stride;
        vec3 left = exp(-(rayleigh * total.x + mie * 1.1 * total.y));
        blue += here.x * left;
        haze += here.y * left;
    }
    float mu = dot(ray, sun), shape = 1.0 + mu * mu;
    color = vec4(power * shape * (0.0597 * rayleigh * blue + 0.0196 * mie * haze / pow(1.58 - 1.52 * mu, 1.5)), 1.0);
}
