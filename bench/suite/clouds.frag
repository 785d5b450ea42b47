#version 450
// A layer of cloud from five octaves of value noise.
layout(location = 0) in vec3 direction;
layout(push_constant) uniform Weather { vec2 drift; float cover; };
layout(set = 1, binding = 0) uniform samplerCube sky;
layout(location = 0) out vec4 color;

float hash(vec2 p) {
    vec3 q = fract(p.xyx * 0.1031);
    q += dot(q, q.yzx + 33.33);
    return fract((q.x + q.y) * q.z);
}

float noise(vec2 p) {
    vec2 cell = floor(p), f = fract(p);
    f = f * f * (3.0 - 2.0 * f);
    return mix(mix(hash(cell), hash(cell + vec2(1, 0)), f.x), mix(hash(cell + vec2(0, 1)), hash(cell + 1.0), f.x), f.y);
}

void main() {
    vec3 ray = normalize(direction);
    color = texture(sky, ray);
    if (ray.y <= 0.0)
        return;
    vec2 p = ray.xz / ray.y + drift;
    float sum = 0.0, weight = 0.5;
    for (int i = 0; i < 5; i++) {
        sum += weight * noise(p);
        p = mat2(1.6, 1.2, -1.2, 1.6) * p;
        weight *= 0.5;
    }
    color.rgb = mix(color.rgb, vec3(1.0 - 0.4 * sum), smoothstep(cover, 1.0, sum) * smoothstep(0.0, 0.2, ray.y));
}
