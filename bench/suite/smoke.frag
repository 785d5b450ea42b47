#version 450
// A soft particle, weighted for blended order-independent transparency.
layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 tint;
layout(set = 0, binding = 2) uniform Depth { vec2 to_linear; float softness; };
layout(set = 1, binding = 0) uniform sampler2D atlas;
layout(set = 1, binding = 1) uniform sampler2D depths;
layout(location = 0) out vec4 accumulated;
layout(location = 1) out vec4 revealed;

float linear_depth(float z) { return 1.0 / (z * to_linear.x + to_linear.y); }

void main() {
    vec4 puff = texture(atlas, uv) * tint;
    float own = linear_depth(gl_FragCoord.z);
    puff.a *= clamp((linear_depth(texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r) - own) / softness, 0.0, 1.0);
    if (puff.a < 1.0 / 255.0)
        discard;
    float weight = puff.a * clamp(10.0 / (1e-5 + pow(own / 5.0, 2.0) + pow(own / 200.0, 6.0)), 0.01, 3000.0);
    accumulated = vec4(puff.rgb * puff.a, puff.a) * weight;
    revealed = vec4(puff.a);
}
