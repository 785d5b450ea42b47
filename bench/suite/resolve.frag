#version 450
// Resolves four samples, weighted so that bright ones do not alias.
layout(push_constant) uniform Camera { float exposure; };
layout(set = 1, binding = 0) uniform sampler2DMS scene;
layout(location = 0) out vec4 color;

void main() {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        vec3 c = texelFetch(scene, ivec2(gl_FragCoord.xy), i).rgb * exposure;
        sum += vec4(c, 1.0) / (1.0 + max(c.r, max(c.g, c.b)));
    }
    color = vec4(sum.rgb / sum.a, 1.0);
}
