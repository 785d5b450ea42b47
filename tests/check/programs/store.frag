#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(set = 0, binding = 0) uniform sampler2D levels;
layout(set = 0, binding = 1) uniform Settings { vec4 settings; };
layout(set = 0, binding = 2) buffer Results { uint results[]; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() {
  atomicAdd(results[0], 1u);
  float slope = dFdx(uv.x * uv.y) + dFdyFine(uv.x * settings.y);
  uint before = atomicAdd(results[1], uint(abs(slope) * 1000.0));
  if (uv.y > settings.w - 0.2) discard;
  color = vec4(slope, float(before & 1u), 0.0, 1.0);
}
