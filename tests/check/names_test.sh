#!/bin/sh
# Findings and notes name the user's own lines and variables, and take no integer for a float.
set -eu
. tests/support/shell.sh
programs=tests/check/programs

expect 1 check $programs/included/include-line.frag
expect_output 'bump.glsl:3: finding: killed-neighbour'
expect_output 'bump.glsl:3: return dFdx(a);'
expect_output 'include-line.frag:8: c = vec4(slope(uv.x));'

# The discard is in a nested include, and only the second call of each function matters.
cd "$scratch"
cp "$OLDPWD/$programs/included/bump.glsl" .
cat >cut.glsl <<'END'
#include "bump.glsl"
void cut(float alpha) {
    if (alpha > 0.4)
        discard;
}
float bent(float h) {
    if (h > 2.0)
        h = sqrt(h);
    return slope(h);
}
END
cat >card.frag <<'END'
#version 450
#extension GL_GOOGLE_include_directive : require
#include "cut.glsl"
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() {
    float first = bent(uv.y);
    cut(length(uv - 0.5));
    color = vec4(bent(uv.x), first, 0, 1);
}
END
glslangValidator -V -g card.frag -o lines.frag.spv >"$out"
glslangValidator -gVS -V card.frag -o debug.frag.spv >"$out"

mkdir demoting
cp bump.glsl demoting
sed 's/discard/demote/' cut.glsl >demoting/cut.glsl
sed '1a #extension GL_EXT_demote_to_helper_invocation : require' card.frag >demoting/card.frag
expect 0 trace --exec-changes --stage fragment --wave 0 demoting/card.frag
expect_output 'cut.glsl:4: demote;'

for shader in card.frag lines.frag.spv debug.frag.spv; do
    expect 1 check --json $shader
    expect_json 'length == 1 and (.[0] | .instruction.line == 9 and .cause.line == 8 and
        (.instruction.included | (.file | endswith("bump.glsl")) and .line == 3 and
            .source == "return dFdx(a);") and
        (.cause.included | (.file | endswith("cut.glsl")) and .line == 4))'
    expect 0 trace --draw 0 --stage fragment --wave 0 $shader
    expect_output 'bump.glsl:3: return dFdx(a);'
    rm -f cut.glsl bump.glsl # the modules carry the text
done
cd "$OLDPWD"

expect 0 check --json $programs/msaa-notes.amber
expect_json 'length == 1 and .[0].note == "extrapolated-input" and .[0].pixels == 15'
expect_output "of the input 'tint'"

# Two inputs share a location.
sed -e 's/^layout(location=0) in vec3 tint;/layout(location=0) in vec2 uv; layout(location=0, component=2) in float fog;/' \
    -e 's/vec4(tint,1)/vec4(uv,fog,1)/' $programs/msaa-notes.amber >"$scratch/two.amber"
expect 0 check --json "$scratch/two.amber"
expect_json "map(.message | split(\"'\")[1]) | sort == [\"fog\", \"uv\"]"

# The bits of -1 are those of a NaN, and it is one only where the target holds floats.
integers=$programs/nan-note-on-uint-target.amber
for format in R32G32B32A32_SINT R16G16B16A16_SINT R32_SINT; do
    sed -e "s/R32G32B32A32_SINT/$format/" -e /^EXPECT/d $integers >"$scratch/integers.amber"
    expect 0 check --json "$scratch/integers.amber"
    expect_json 'length == 0'
done
sed -e 's/_SINT/_SFLOAT/; s/out ivec4/out vec4/; /^EXPECT/d' $integers >"$scratch/floats.amber"
sed 's/o = ivec4(id)/o = vec4(intBitsToFloat(id))/' "$scratch/floats.amber" >"$scratch/nan.amber"
expect 0 check --json "$scratch/nan.amber"
expect_json 'map(.note) == ["nan-export"]'
sed 's/o = ivec4(id)/o = vec4(1); gl_SampleMask[0] = id/' "$scratch/floats.amber" >"$scratch/mask.amber"
expect 0 check --json "$scratch/mask.amber"
expect_json 'length == 0'
