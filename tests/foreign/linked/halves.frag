#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(location = 0) in f16vec2 narrow;
layout(location = 1) in float wide;
layout(location = 2) flat in float16_t level;
layout(location = 0) out vec4 color;
void main() { color = vec4(narrow, wide, level); }
