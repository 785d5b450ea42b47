#!/bin/sh
# The compile and report commands, and the switches of the passes.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
suite=bench/suite

fail() { echo "$*" && exit 1; }
has() { grep -qF -- "$1" "$work/out" || fail "no '$1' in: $(cat "$work/out")"; }
run() { "$GCNSIM" "$@" >"$work/out"; }
refused() {
    message=$1 status=0
    shift
    "$GCNSIM" "$@" >"$work/out" 2>&1 || status=$?
    [ $status = 2 ] || fail "$* exited $status"
    has "$message"
}

for name in mesh.vert pbr.frag; do
    glslangValidator --quiet -V $suite/$name -o "$work/$name.spv"
done
set -- "$work/mesh.vert.spv" "$work/pbr.frag.spv"

# The listing and the code object hold the same code.
run compile "$@" -S -o "$work/pbr.s"
run compile "$@" -o "$work/pbr.elf"
run asm "$work/pbr.s" -o "$work/again.elf"
"$GCNSIM" disasm "$work/again.elf" | grep -o '; [0-9a-f]\{4\}: .*' >"$work/again"
"$GCNSIM" disasm "$work/pbr.elf" | grep -o '; [0-9a-f]\{4\}: .*' | cmp - "$work/again"

run compile "$@" --stats
has shader,stage,SGPRs,VGPRs,CodeSize,MaxWaves,Instrs,Cycles,VMEM,SMEM,VClause,SClause,Copies,Branches,PreSGPRs,PreVGPRs,Spills,Fills,CompileMs
[ "$(awk -F, 'NR > 1 { sum += $7 } END { print sum }' "$work/out")" = "$(wc -l <"$work/again")" ] ||
    fail "Instrs is not the number of instructions"

run compile "$2" --dump unroll
has '; the fragment shader after unroll'
has 'sample_explicit'

for pass in all $("$GCNSIM" compile --list-passes | awk '$2 == "optional" { print $1 }'); do
    run compile "$@" --validate --disable-pass "$pass"
done
"$GCNSIM" run --validate --disable-pass all tests/scenes/flow/*.amber >"$work/out" || fail "$(cat "$work/out")"

refused "'emit' is not a pass that can be disabled" compile "$2" --disable-pass emit
refused "'nothing' is not a pass that can be dumped" compile "$2" --dump nothing
refused 'for the same stage' compile "$2" "$2"
refused '--color takes' compile "$2" --color rgb
refused 'needs a shader' compile

# A name stays one field of text, there and back.
cp "$2" "$work/=a,\"b\".spv"
(cd "$work" && "$GCNSIM" compile '=a,"b".spv' --stats >odd.csv && cp odd.csv out)
has '"./=a,""b"".spv",fragment,'
run report "$work/odd.csv" "$work/odd.csv"
has 'No shader is affected.'

cat >"$work/old.csv" <<END
shader,stage,Instrs,MaxWaves,CompileMs
a,vertex,100,10,1
b,fragment,200,8,1
shader,stage,Instrs,MaxWaves,CompileMs
c,fragment,700,4,1
gone,fragment,5,10,1
END
printf '\357\273\277shader,stage,MaxWaves,Instrs,CompileMs\r\n\r\n"c", fragment,5,630,2\r\nb,fragment,8,220,2\r\na,vertex,10,100,2' \
    >"$work/new.csv"
run report "$work/old.csv" "$work/new.csv"
has 'Left out: 1 only in the old file, 0 only in the new.'
has 'Instrs: 1000 -> 950 (-5.00%); split: -7.00%, +2.00%'
has 'Totals from 2 (66.67% of 3) affected shaders:'
has 'Instrs: 900 -> 850 (-5.56%); split: -7.78%, +2.22%; helped 1, hurt 1'
has 'MaxWaves: 12 -> 13 (+8.33%); helped 1, hurt 0'
has '  b (fragment): 200 -> 220 (+10.00%)'

printf 'shader,stage,Instrs\na,vertex,many\n' >"$work/bad.csv"
refused "bad.csv:2: Instrs is 'many'" report "$work/old.csv" "$work/bad.csv"
printf 'shader,stage,Instrs\n"a,vertex,1\n' >"$work/bad.csv"
refused 'a quoted field has no end' report "$work/old.csv" "$work/bad.csv"
refused 'expected the header' report "$work/old.csv" $suite/pairs
refused 'no shader in common' report "$work/old.csv" "$work/odd.csv"
