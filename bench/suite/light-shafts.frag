#version 450
// Marches through fog, looking up the shadow map at each step.
layout(location = 0) in vec2 uv;
layout(set = 0, binding = 2) uniform Fog {
    mat4 unproject, to_light;
    vec3 eye;
    float density;
    vec3 sun;
    float anisotropy;
};
layout(set = 1, binding = 0) uniform sampler2D depths;
layout(set = 1, binding = 1) uniform sampler2DShadow shadows;
layout(set = 1, binding = 2) uniform sampler3D noise;
layout(location = 0) out vec4 color;

void main() {
    vec4 far = unproject * vec4(uv * 2.0 - 1.0, texture(depths, uv).r, 1.0);
    vec3 stride = (far.xyz / far.w - eye) / 48.0, p = eye + stride * fract(dot(gl_FragCoord.xy, vec2(0.75487, 0.56984)));
    float g = anisotropy, span = length(stride), light = 0.0, through = 1.0;
    float phase = (1.0 - g * g) / (12.566 * pow(1.0 + g * g - 2.0 * g * dot(stride / span, sun), 1.5));
    for (int i = 0; i < 48 && through > 0.01; i++, p += stride) {
        float fog = density * textureLod(noise, p * 0.05, 0.0).r * exp(-p.y * 0.1) * span;
        light += through * fog * phase * textureProjLod(shadows, to_light * vec4(p, 1.0), 0.0);
        through *= exp(-fog);
    }
    color = vec4(vec3(light), through);
}
