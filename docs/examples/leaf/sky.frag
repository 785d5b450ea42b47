#version 450
layout(location = 0) in vec2 p;
layout(location = 0) out vec4 color;

void main() {
  color = vec4(mix(vec3(0.78, 0.87, 0.96), vec3(0.92, 0.95, 0.97), 0.5 + 0.35 * p.y), 1.0);
}
