#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(set = 0, binding = 0) uniform sampler2D levels;
layout(set = 0, binding = 1) uniform Settings { vec4 settings; };
layout(set = 0, binding = 2) buffer Results { uint results[]; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() {
  vec2 at = uv;
  color = vec4(0.0);
  for (float i = 0.0; i < settings.z; i += 1.0) {
    color += texture(levels, at) * settings.x;
    results[uint(gl_FragCoord.x) + 16u * uint(gl_FragCoord.y)] += uint(color.g * 10.0);
    at *= color.r + 1.0;
  }
}
