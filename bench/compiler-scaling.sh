#!/bin/sh
# Usage: bench/compiler-scaling.sh BUILD
#
# Compiles shaders made of COUNT (100) copies of a statement and of ten times as many in turn, and
# prints the median ratio of the processor times: for a process's first compile; for the best of
# five, which leaves the small shader in the cache; and for the whole command, with glslang and
# validation. KINDS picks some of the rows.
set -eu
gcnsim=$1/gcnsim
folder=$1/bench-compiler
rounds=${ROUNDS:-5}
small=${COUNT:-100}
large=$((10 * small))
mkdir -p "$folder"

# write_shader COUNT OPENING STATEMENT, where @ in the statement is the number of the copy.
write_shader() {
    cat >"$folder/scaling-$1.frag" <<END
#version 450
layout(location = 0) in vec4 v;
layout(location = 1) flat in int k;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform Uniforms { vec4 u[$large]; };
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
}

# milliseconds COUNT REPEATS, where the repeats may be "command".
milliseconds() {
    if [ "$2" = command ]; then
        ("$gcnsim" compile --stats "$folder/scaling-$1.frag" >/dev/null && times) |
            awk -F'[ms ]+' 'END { print 1000 * (60 * ($1 + $3) + $2 + $4) }'
    else
        "$gcnsim" compile --stats --repeat "$2" "$folder/scaling-$1.frag" | awk -F, 'END { print $NF }'
    fi
}

# compare REPEATS prints the round with the median ratio.
compare() {
    for _ in $(seq "$rounds"); do
        echo "$(milliseconds "$small" "$1") $(milliseconds "$large" "$1")"
    done | awk '{ print $2 / $1, $1, $2 }' | sort -n |
        awk -v middle=$(((rounds + 1) / 2)) 'NR == middle { printf "%6.1f -> %6.1f ms %5.1fx", $2, $3, $1 }'
}

measure() {
    case " ${KINDS:-$1} " in *" $1 "*) ;; *) return ;; esac
    write_shader "$small" "$2" "$3"
    write_shader "$large" "$2" "$3"
    printf '%-10s  %s  %s  %s\n' "$1" "$(compare 1)" "$(compare 5)" "$(compare command)"
}

printf '%-10s  %26s  %26s  %26s\n' '' 'first compile' 'best of five' 'whole command'
measure arithmetic '' 'a = a.yzwx * u[@] + sin(a);'
measure samples '' 'a += texture(image, v.xy + u[@].xy);'
measure ifs '' 'if (a.x > u[@].x) a += textureLod(image, a.xy, 0.0); else a *= u[@];'
measure loops '' 'for (int i = 0; i < k; i++) a = a.yzwx * u[@] + v;'
measure calls '' 'a = f(a, u[@]);'
measure cases 'switch (k)' 'case @: a = a * u[@] + @.0; break;'
measure returns '' 'a *= u[@]; if (a.x > @.0) { color = a; return; }'
measure discards '' 'a *= u[@]; if (a.x > @.0) discard;'
measure branches '' 'if (a.x > 0.@) { a.y += a.z; if (a.y > 1e30) discard; } else a = a.yzwx;'
measure exits 'for (int i = 0; i < k; i++)' 'a = a.yzwx * 1.5; if (a.x > @.0) { color = a; return; } if (a.y > v.y) continue;'
