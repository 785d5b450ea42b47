#version 450
// One direction of a nine-tap Gaussian blur.
layout(location = 0) in vec2 uv;
layout(push_constant) uniform Blur { vec2 stride; };
layout(set = 1, binding = 0) uniform sampler2D source;
layout(location = 0) out vec4 color;

void main() {
    float weights[5] = float[](0.227027, 0.1945946, 0.1216216, 0.054054, 0.016216);
    vec3 sum = texture(source, uv).rgb * weights[0];
    for (int i = 1; i < 5; i++) {
        sum += texture(source, uv + stride * float(i)).rgb * weights[i];
        sum += texture(source, uv - stride * float(i)).rgb * weights[i];
    }
    color = vec4(sum, 1.0);
}
