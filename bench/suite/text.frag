#version 450
// Glyphs from a multi-channel distance field, with an outline.
layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 tint;
layout(set = 0, binding = 2) uniform Font { vec4 outline_color; float range, outline; };
layout(set = 1, binding = 0) uniform sampler2D atlas;
layout(location = 0) out vec4 color;

void main() {
    vec3 field = texture(atlas, uv).rgb;
    float median = max(min(field.r, field.g), min(max(field.r, field.g), field.b));
    float scale = max(0.5 * dot(range / vec2(textureSize(atlas, 0)), 1.0 / fwidth(uv)), 1.0);
    float inside = scale * (median - 0.5);
    color = mix(outline_color, tint, clamp(inside + 0.5, 0.0, 1.0));
    color.a *= clamp(inside + outline + 0.5, 0.0, 1.0);
}
