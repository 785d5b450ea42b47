#version 450
// Post-processing: shows the scene, darker towards the corners.
layout(binding = 0) uniform sampler2D scene;
layout(location = 0) in vec2 p;
layout(location = 0) out vec4 color;

void main() {
  color = vec4(texture(scene, 0.5 * p + 0.5).rgb * (1.0 - 0.35 * dot(p, p)), 1.0);
}
