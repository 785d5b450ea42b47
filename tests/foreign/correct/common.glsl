#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(location = 0) in vec4 a;
layout(location = 0) out vec4 color;
layout(set = 0, binding = 0) uniform sampler2D image;

// Differs between the pixels of a quad.
int scatter() { return (int(gl_FragCoord.x) * 7 + int(gl_FragCoord.y) * 13) % 11; }
