// For draws.amber: each instance lies half of the image to the right of the last.
vec2 shifted(vec2 place, int instance) {
  return place + vec2(instance, 0.0);
}
