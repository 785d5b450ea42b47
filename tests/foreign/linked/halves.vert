#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(location = 0) out f16vec2 narrow;
layout(location = 1) out float wide;
layout(location = 2) flat out float16_t level;
void main() {
    vec2 at = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0;
    narrow = f16vec2(at);
    wide = at.x - at.y;
    level = float16_t(at.x + 0.375);
    gl_Position = vec4(at * 2.0 - 1.0, 0, 1);
}
