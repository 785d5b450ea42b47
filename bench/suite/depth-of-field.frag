#version 450
// A spiral of samples, each as wide as its circle of confusion.
layout(location = 0) in vec2 uv;
layout(set = 0, binding = 2) uniform Lens { vec2 texel; float focus, aperture, widest; };
layout(set = 1, binding = 0) uniform sampler2D scene;
layout(set = 1, binding = 1) uniform sampler2D depths;
layout(location = 0) out vec4 color;

float confusion(float depth) { return abs(clamp((1.0 / focus - 1.0 / depth) * aperture, -1.0, 1.0)) * widest; }

void main() {
    float depth = texture(depths, uv).r, own = confusion(depth), count = 1.0, radius = 0.5;
    vec3 sum = texture(scene, uv).rgb;
    for (float angle = 0.0; radius < widest; angle += 2.39996323) {
        vec2 at = uv + vec2(cos(angle), sin(angle)) * texel * radius;
        float other = texture(depths, at).r, size = confusion(other);
        if (other > depth)
            size = clamp(size, 0.0, own * 2.0);
        sum += mix(sum / count, texture(scene, at).rgb, smoothstep(radius - 0.5, radius + 0.5, size));
        count += 1.0;
        radius += 0.5 / radius;
    }
    color = vec4(sum / count, 1.0);
}
