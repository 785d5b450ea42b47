#!/bin/sh
# Usage: bench/compiler-scaling.sh BUILD
#
# Compiles shaders made of 100 and of 1,000 copies of a statement, and prints the ratio of the times.
set -eu
gcnsim=$1/gcnsim
shader=$1/bench-compiler/scaling.frag
mkdir -p "$(dirname "$shader")"

# milliseconds COUNT OPENING STATEMENT, where @ in the statement is the number of the copy.
milliseconds() {
    cat >"$shader" <<END
#version 450
layout(location = 0) in vec4 v;
layout(location = 1) flat in int k;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform Uniforms { vec4 u[1000]; };
layout(binding = 1) uniform sampler2D image;
vec4 f(vec4 a, vec4 s) {
    if (a.x > s.x) return a * s;
    for (int i = 0; i < k; i++) { a += s; if (a.y > 4.0) return a; }
    return sin(a);
}
void main() {
    vec4 a = v;
    $2 {
$(seq 0 $(($1 - 1)) | awk -v statement="$3" '{ line = statement; gsub(/@/, $1, line); print line }')
    }
    color = a;
}
END
    "$gcnsim" compile --stats --repeat 7 "$shader" | awk -F, 'END { print $NF }'
}

measure() {
    echo "$1 $(milliseconds 100 "$2" "$3") $(milliseconds 1000 "$2" "$3")" |
        awk '{ printf "%-10s %7.1f ms -> %7.1f ms  %5.1fx\n", $1, $2, $3, $3 / $2 }'
}

measure arithmetic '' 'a = a.yzwx * u[@] + sin(a);'
measure samples '' 'a += texture(image, v.xy + u[@].xy);'
measure ifs '' 'if (a.x > u[@].x) a += textureLod(image, a.xy, 0.0); else a *= u[@];'
measure loops '' 'for (int i = 0; i < k; i++) a = a.yzwx * u[@] + v;'
measure calls '' 'a = f(a, u[@]);'
measure cases 'switch (k)' 'case @: a = a * u[@] + @.0; break;'
measure returns '' 'a *= u[@]; if (a.x > @.0) { color = a; return; }'
measure discards '' 'a *= u[@]; if (a.x > @.0) discard;'
