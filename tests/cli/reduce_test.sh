#!/bin/sh
# A reduced scene is small, and has the same finding or difference.
set -eu
. tests/support/shell.sh

# steps FIRST LAST: lines that each depend on the one before, with calls, branches and loops.
steps() {
    for i in $(seq "$1" "$2"); do
        case $((i % 8)) in
        0) echo "  if (v.x > 0.$i) v.y += sin(v.z); else v.w *= 0.$i;" ;;
        1) echo "  for (int i = 0; i < 3; i++) v = v * 0.5 + v.yzwx * 0.$i;" ;;
        2) echo "  v = bend(v, gain + 0.$i);" ;;
        3) echo "  v.xy += textureLod(image, v.zw, 0).xy;" ;;
        *) echo "  v = fract(v.wxyz * 1.$i + v);" ;;
        esac
    done
}

cat >"$scratch/long.amber" <<END_OF_SCENE
SHADER vertex vs PASSTHROUGH
SHADER fragment plain GLSL
#version 450
layout(location = 0) out vec4 color;
void main() { color = vec4(0.5); }
END
SHADER fragment long GLSL
#version 450
layout(binding = 0) uniform U { float gain; };
layout(binding = 1) uniform sampler2D image;
layout(location = 0) out vec4 color;
vec4 bend(vec4 v, float k) { if (k > 9) return v; return abs(v - k); }
void main() {
  vec4 v = gl_FragCoord / 64;
$(steps 1 96)
  if (v.x < 0.5) discard;
$(steps 97 144)
  for (int i = 0; i < 2; i++)
    v.y += dFdx(v.x);
$(steps 145 192)
  color = v;
}
END
BUFFER gain DATA_TYPE float DATA 0.25 END
IMAGE image FORMAT R8G8B8A8_UNORM DIM_2D WIDTH 2 HEIGHT 2 FILL 99
SAMPLER s
BUFFER depth FORMAT D32_SFLOAT
PIPELINE graphics first
  ATTACH vs
  ATTACH plain
  FRAMEBUFFER_SIZE 16 16
  BIND BUFFER depth AS depth_stencil
END
DERIVE_PIPELINE second FROM first
  ATTACH long
  BIND BUFFER gain AS uniform DESCRIPTOR_SET 0 BINDING 0
  BIND BUFFER image AS combined_image_sampler SAMPLER s DESCRIPTOR_SET 0 BINDING 1
END
RUN first DRAW_RECT POS 0 0 SIZE 16 16
RUN second DRAW_GRID POS 0 0 SIZE 16 16 CELLS 2 2
RUN first DRAW_RECT POS 0 0 SIZE 1 1
END_OF_SCENE

small=$scratch/small/scene.amber
expect 0 reduce "$scratch/long.amber" -o "$scratch/small"
expect_output 'keeps killed-neighbour from draw 1'
expect 1 check "$small" --json
expect_json 'map(.finding) == ["killed-neighbour"]'
operations=$(sed -n '/^SHADER fragment/,/^END/p' "$small" | sed -n '/= OpLabel/,$p' |
    grep -v '^;' | grep Op | grep -cvE 'Op(Label|Branch |SelectionMerge|Return|FunctionEnd)')
[ "$operations" -lt 10 ] || fail "$operations operations are left: $(cat "$small")"
grep -q '; line .*dFdx(v.x)' "$small" || fail 'the source line is missing'
! grep -E 'SAMPLER|AS uniform|depth_stencil' "$small" || fail 'resources are left'
[ "$(ls -A "$scratch/small")" = scene.amber ] || fail 'other files are left'

expect 0 reduce shaders/kill-derivative.amber --vs '--kill demote' -o "$scratch/small"
expect 1 diff "$small" --vs '--kill demote' --json
expect_json '.[0].cause.name == "undefined-value"'

expect 2 reduce shaders/kill-derivative.amber --kill demote -o "$scratch/none"
expect_error 'there is no finding to keep'
expect 2 reduce shaders/kill-derivative.amber --vs '--threads 1' -o "$scratch/none"
expect_error 'there is no difference to keep'
[ ! -e "$scratch/none" ] || fail 'it left a folder behind'
