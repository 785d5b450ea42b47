#version 450
// Every kind of descriptor and of interpolation, indexed push constants, and a constant table.
layout(set = 2, binding = 0) uniform Scale { vec4 scale; };
layout(set = 2, binding = 1) uniform texture2D bare;
layout(set = 2, binding = 2) uniform sampler filtering;
layout(set = 2, binding = 3) uniform sampler2D pair[2];
layout(set = 2, binding = 4) readonly buffer Rows { vec4 rows[]; };
layout(push_constant) uniform Push { float unread; float gain; float steps[6]; } push;
layout(location = 0) in vec3 uvw;
layout(location = 1) centroid in float inner;
layout(location = 2) flat in vec2 corner;
layout(location = 3) noperspective in float fade;
layout(location = 4) in vec4 partly_read;
layout(location = 0) out vec4 colour;
layout(location = 2) out vec4 beyond_a_gap;

const float table[20] = float[](1, 2, 3, 5, 8, 13, 21, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3, 4, 5, 6);

void main() {
    int column = int(gl_FragCoord.x);
    colour = texture(sampler2D(bare, filtering), uvw.xy) * scale + texture(pair[1], uvw.yz);
    colour += rows[column & 1] * table[column % 20];
    beyond_a_gap = vec4(inner + corner.y, fade, partly_read.y * partly_read.w,
                        push.gain + push.steps[int(scale.y)]);
}
