#version 450
// Reprojects history, and clips it to the neighbourhood's variance.
layout(location = 0) in vec2 uv;
layout(push_constant) uniform Filter { float feedback, gamma; };
layout(set = 1, binding = 0) uniform sampler2D scene;
layout(set = 1, binding = 1) uniform sampler2D history;
layout(set = 1, binding = 2) uniform sampler2D velocities;
layout(set = 1, binding = 3) uniform sampler2D depths;
layout(location = 0) out vec4 color;
const mat3 to_ycocg = mat3(0.25, 0.5, -0.25, 0.5, 0.0, 0.5, 0.25, -0.5, -0.25);

vec3 to_rgb(vec3 c) { return vec3(c.x + c.y - c.z, c.x + c.z, c.x - c.y - c.z); }

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy), nearest = pixel;
    vec3 mean = vec3(0.0), square = vec3(0.0), now;
    float closest = 1.0;
    for (int i = 0; i < 9; i++) {
        ivec2 at = pixel + ivec2(i % 3 - 1, i / 3 - 1);
        vec3 c = to_ycocg * texelFetch(scene, at, 0).rgb;
        float depth = texelFetch(depths, at, 0).r;
        mean += c;
        square += c * c;
        if (i == 4)
            now = c;
        if (depth < closest) {
            closest = depth;
            nearest = at;
        }
    }
    mean /= 9.0;
    vec3 spread = gamma * sqrt(abs(square / 9.0 - mean * mean)) + 1e-4;
    vec2 before = uv - texelFetch(velocities, nearest, 0).xy;
    vec3 old = to_ycocg * texture(history, before).rgb, units = abs((old - mean) / spread);
    float outside = max(units.x, max(units.y, units.z));
    if (outside > 1.0)
        old = mean + (old - mean) / outside;
    bool usable = before == clamp(before, 0.0, 1.0) && !any(isnan(old));
    color = vec4(to_rgb(usable ? mix(now, old, feedback) : now), 1.0);
}
