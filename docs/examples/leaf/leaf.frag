#version 450
// A leaf that is cut out with discard, and lit by its slope. The bug: the slope is a derivative,
// and it is taken after the discard, when the neighbours along the edge are no longer running.
layout(location = 0) in vec2 p;
layout(location = 0) out vec4 color;

void main() {
  float inside = 0.5 * (1.0 - 0.8 * p.y * p.y) - abs(p.x) + 0.02 * sin(24.0 * p.y);
  if (inside < 0.0) discard;
  float height = 50.0 + 37.0 * sqrt(inside + 0.2) + 0.8 * sin(22.0 * (p.y + abs(p.x)));
  vec3 normal = normalize(vec3(-dFdx(height), -dFdy(height), 1.0));
  float light = max(dot(normal, vec3(-0.36, -0.48, 0.8)), 0.0);
  color = vec4(mix(vec3(0.0, 0.05, 0.0), vec3(0.45, 0.8, 0.25), light * light), 1.0);
}
