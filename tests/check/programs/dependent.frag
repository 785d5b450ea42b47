#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(set = 0, binding = 0) uniform sampler2D levels;
layout(set = 0, binding = 1) uniform Settings { vec4 settings; };
layout(set = 0, binding = 2) buffer Results { uint results[]; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() {
  vec4 first = texture(levels, uv);
  if (first.a * uv.x < 0.1) demote;
  color = texture(levels, uv * first.a) + fwidth(uv.x * settings.z);
}
