#version 450
// A cube around the eye, at the far plane.
layout(location = 0) in vec3 position;
layout(set = 0, binding = 0) uniform Camera { mat4 view, projection; };
layout(location = 0) out vec3 direction;

void main() {
    direction = position;
    gl_Position = (projection * vec4(mat3(view) * position, 1.0)).xyww;
}
