#version 450
// Sphere-traces a scene of distance functions, with soft shadows.
layout(location = 0) in vec2 uv;
layout(push_constant) uniform Frame { float time, aspect; };
layout(location = 0) out vec4 color;

float blend(float a, float b, float k) {
    float h = clamp(0.5 + 0.5 * (b - a) / k, 0.0, 1.0);
    return mix(b, a, h) - k * h * (1.0 - h);
}

float scene(vec3 p) {
    vec3 q = abs(vec3(mod(p.x + 2.0, 4.0) - 2.0, p.yz)) - 0.6;
    float box = length(max(q, 0.0)) + min(max(q.x, max(q.y, q.z)), 0.0);
    float ring = length(vec2(length(p.xz) - 1.2, p.y - sin(time) * 0.5)) - 0.25;
    return min(blend(box, ring, 0.3), p.y + 1.0);
}

void main() {
    vec3 eye = vec3(0.0, 1.0, -5.0), ray = normalize(vec3((uv - 0.5) * vec2(aspect, -1.0), 1.0));
    float t = 0.0;
    for (int i = 0; i < 96; i++) {
        float d = scene(eye + ray * t);
        if (d < 0.001 * t || t > 40.0)
            break;
        t += d;
    }
    color = vec4(0.5, 0.7, 0.9, 1.0) - ray.y * 0.4;
    if (t < 40.0) {
        vec3 p = eye + ray * t, sun = normalize(vec3(0.6, 0.7, -0.4));
        vec2 e = vec2(0.001, -0.001);
        vec3 n = normalize(e.xyy * scene(p + e.xyy) + e.yyx * scene(p + e.yyx) +
                           e.yxy * scene(p + e.yxy) + e.xxx * scene(p + e.xxx));
        float shade = 1.0;
        for (float s = 0.05; s < 8.0 && shade > 0.0;) {
            float d = scene(p + sun * s);
            shade = min(shade, 8.0 * d / s);
            s += max(d, 0.02);
        }
        color.rgb = mix(color.rgb, vec3(0.1 + max(dot(n, sun), 0.0) * max(shade, 0.0)), exp(-0.002 * t * t));
    }
}
