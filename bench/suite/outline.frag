#version 450
// A Sobel filter on depth, and a comparison of object numbers.
layout(location = 0) in vec2 uv;
layout(push_constant) uniform Ink { vec4 ink; vec2 texel; float threshold; uint selected; };
layout(set = 1, binding = 0) uniform sampler2D scene;
layout(set = 1, binding = 1) uniform sampler2D depths;
layout(set = 1, binding = 2) uniform usampler2D objects;
layout(location = 0) out vec4 color;
const mat3 sobel = mat3(1, 2, 1, 0, 0, 0, -1, -2, -1);

void main() {
    vec2 gradient = vec2(0.0);
    for (int x = 0; x < 3; x++)
        for (int y = 0; y < 3; y++)
            gradient += vec2(sobel[x][y], sobel[y][x]) * texture(depths, uv + vec2(x - 1, y - 1) * texel).r;
    bvec4 chosen = equal(textureGather(objects, uv), uvec4(selected));
    float edge = any(chosen) && !all(chosen) ? 1.0 : step(threshold, length(gradient));
    color = mix(texture(scene, uv), vec4(ink.rgb, 1.0), edge * ink.a);
}
