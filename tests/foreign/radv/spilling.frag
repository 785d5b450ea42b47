#version 450
// An array too large for registers, so that the code needs scratch memory.
layout(location = 0) in vec4 tint;
layout(location = 0) out vec4 colour;
void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float cells[100];
    for (int i = 0; i < 100; i++)
        cells[(i + pixel.y) % 100] = tint.x * float(i);
    colour = vec4(cells[pixel.x * 3], cells[pixel.y], tint.yz) / 50.0;
}
