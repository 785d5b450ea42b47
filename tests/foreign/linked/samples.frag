#version 450
// RADV's code reads the positions of the samples from a table of the driver's.
layout(location = 0) in vec2 at;
layout(location = 0) out vec4 color;
void main() { color = vec4(interpolateAtSample(at, 1), interpolateAtSample(at, int(gl_FragCoord.x))); }
