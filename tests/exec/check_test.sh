#!/bin/sh
# exec --check on the example program: what it names, how often, and with what status.
set -eu
. tests/support/shell.sh
. tests/support/display.sh
leaf=docs/examples/leaf
derivative=$(grep -n dFdx $leaf/leaf.frag | cut -d: -f1)
discard=$(grep -n 'discard;' $leaf/leaf.frag | cut -d: -f1)

expect 1 exec --check -- "$example" --frames 3
expect_output "leaf.frag:$derivative: finding: killed-neighbour"
expect_output '(fragment shader leaf; first in frame 1, draw 1, wave'
expect_output "  draw: label 'Plants', pipeline 'foliage', target 'window'"
expect_output "leaf.frag:$derivative: vec3 normal = normalize(vec3(-dFdx(height)"
expect_output "leaf.frag:$discard: if (inside < 0.0) discard;"
expect_output 'leaf-example: 1 finding'

expect 0 exec --check --kill demote -- "$example" --frames 3
[ "$(cat "$out" "$err")" = "$example: no findings" ] || fail 'there is more than the summary'

# Once for all frames, processes and engines; neither a redirection nor a crash loses it.
for engine in fast cycle; do
    expect 1 exec --check --json --engine $engine -- sh -c \
        'for i in 1 2; do "$0" --frames 2 >/dev/null 2>&1; done; kill -KILL $$' "$example"
    expect_json "length == 1 and (.[0] | .finding == \"killed-neighbour\" and .frame == 1 and
        .draw == 1 and .program == \"leaf-example\" and .shader == \"leaf\" and
        .pipeline == \"foliage\" and .label == \"Plants\" and .target == \"window\" and
        .instruction.line == $derivative and .cause.line == $discard and .pixels > 100)"
    expect_error 'sh was ended by signal 9'
done

# It is printed while the program runs.
start exec --check --report "$scratch/report" -- "$example" --frames 0
eventually 'the finding' grep -qs 'fix: ' "$scratch/report"
kill "$background"
finish
expect_status 1
[ ! -s "$out" ] || fail '--report left something on standard output'

# A replacement is found from any folder, whatever is in its name, and its findings have its lines.
odd="$scratch/it's a \"leaf\" \$HOME.frag"
sed '2i // one more line' $leaf/leaf.frag >"$odd"
expect 1 exec --check --shader "leaf=$odd" -- "$example" --frames 1
expect_output "$odd:$((discard + 1)): if (inside < 0.0) discard;"
expect 0 exec --check --shader leaf=$leaf/leaf-fixed.frag -- sh -c 'cd / && "$0" --frames 1' "$example"

# So does machine code.
expect 0 compile -S $leaf/leaf.frag
cp "$out" "$scratch/leaf.lst"
expect 1 exec --check --shader "leaf=$scratch/leaf.lst" -- "$example" --frames 1
expect_output 'finding: killed-neighbour'
expect_output v_sub_f32_dpp

# The driver alone takes the same options from the environment, and leaves the status alone.
by_hand() {
    last_command="(by hand) $1"
    status=0
    VK_ICD_FILENAMES=$(dirname "$GCNSIM")/gcnsim_icd.json GCNSIM_OPTIONS=$1 \
        "$example" --frames 2 >"$out" 2>"$err" || status=$?
}
by_hand "--check --target=gfx1030 --png \"2=$scratch/a b\"'\"'\\ c.png"
expect_status 0
[ "$(grep -c 'finding: killed-neighbour' "$err")" = 1 ] || fail 'not reported once'
[ -s "$scratch/a b\" c.png" ] || fail 'the quotes were misread'
by_hand "--kill 'demote"
expect_status 1
expect_error "gcnsim: GCNSIM_OPTIONS: a ' is never closed"
by_hand '--kill'
expect_error 'gcnsim: GCNSIM_OPTIONS: --kill needs a value'
by_hand "--shader leaf=$leaf/leaf.frag"
expect_error 'the driver takes a .spv file or GCN code'
by_hand "--shader lief=$scratch/leaf.lst"
expect_error 'no pipeline used a shader of that name'
