#!/bin/sh
# What gcnsim test gives the reviewer of a large suite: grades, the report of an update, one report
# from shards, ignored buffers, and goldens that are stale or have no scene.
set -eu
. tests/support/shell.sh
top=$PWD
cd "$scratch"
mkdir suite

# scene NAME RED DEPTH [STATEMENTS]: a cleared image of 400 pixels. A RUN draws white.
scene() {
    cat >"suite/$1.amber" <<EOF
SHADER vertex vs PASSTHROUGH
SHADER fragment fs GLSL
#version 450
layout(location = 0) out vec4 color;
void main() { color = vec4(1); }
END
BUFFER fb FORMAT B8G8R8A8_UNORM
BUFFER depth FORMAT D32_SFLOAT
PIPELINE graphics p
  ATTACH vs
  ATTACH fs
  FRAMEBUFFER_SIZE 20 20
  BIND BUFFER fb AS color LOCATION 0
  BIND BUFFER depth AS depth_stencil
END
CLEAR_COLOR p $2 0 0 255
CLEAR_DEPTH p $3
CLEAR p
${4:-}
EOF
}

# data TYPE VALUES: a scene that writes a buffer.
data() {
    printf 'BUFFER a DATA_TYPE %s DATA %s END\nBUFFER b DATA_TYPE %s SIZE 2 FILL 0\nCOPY a TO b\n' \
        "$1" "$2" "$1" >"numbers/$1.amber"
}

in_report() {
    grep -qF -- "$1" gcnsim-results/report.html || fail "no '$1' in the report"
}

for name in a b c d; do scene $name 100 0.5; done
expect 0 test suite --update --targets gfx900,gfx1030

# Each grade at its bound: two steps, four pixels of 400, and then one more of each.
scene a 102 0.5
scene b 101 0.5 'RUN p DRAW_RECT POS 3 4 SIZE 4 1'
scene c 103 0.75
scene d 100 0.5 'RUN p DRAW_RECT POS 3 4 SIZE 5 1'
expect 1 test suite --json
expect_json 'map(.grade) == ["slight", "local", "large", "large"]'
expect_json 'map(.problems[] | [.grade, .extent]) == [
    ["slight", "the largest error is 2/255, at (0,0)"],
    ["local", "the largest error is 255/255, at (3,4)"],
    ["large", "the largest error is 3/255, at (0,0)"],
    ["large", "the largest error is 0.25, at (0,0)"],
    ["large", "the largest error is 255/255, at (3,4)"]]'
expect_json '.[2].problems[1] | .largest_error == 0.25 and
    .commands[0] == "gcnsim explain suite/c.amber --pixel 0,0 --buffer depth"'
order=$(grep -o '</b> suite/.' gcnsim-results/report.html | cut -d/ -f3 | tr -d '\n')
[ "$order" = cdba ] || fail "the report's order is $order"

mkdir numbers
data float '1000 1'
data int32 '1000000 1'
expect 0 test numbers --update
data float '1000.001 1'
data int32 '1000000 2'
expect 1 test numbers --json
expect_json 'map(.problems[0] | [.grade, .extent]) == [
    ["slight", "the largest error is 0.0009766, at element 0"],
    ["large", "the largest error is 1, at element 1"]]'

# Shards that ran elsewhere give the report of one run, with its pictures.
expect 1 test suite
expect_output 'by size: 2 large, 1 local, 1 slight'
mv gcnsim-results whole
for shard in 1 2 3; do
    expect 1 test suite --shard $shard/3
    mv gcnsim-results part$shard
done
expect 1 test --merge part3 part1 part2
expect_output '0 passed, 4 failed'
cmp whole/report.html gcnsim-results/report.html || fail 'the merged report differs'
grep -q 'tests="4" failures="4"' gcnsim-results/junit.xml || fail 'merged totals'
expect 2 test --merge part1 part3
expect_error 'the results of shard 2/3 are missing'
expect 2 test --merge part1 part2 part3 part1
expect_error 'shard 1/3 is given twice'
expect 2 test --merge suite
expect_error 'suite holds no results of a run with --shard'
expect 1 test numbers --shard 2/3 -o other
expect 2 test --merge part1 other part3
expect_error 'is from another run'
jq '.results[0].status = 9' part2/results-2-of-3.json >other/results-2-of-3.json
expect 2 test --merge part1 other part3
expect_error 'other/results-2-of-3.json: it is damaged'

# An update shows what it stored, and names the other targets that now fail, and only those.
echo 'GOLDEN TARGETS gfx900' >>suite/d.amber
expect 0 test suite --update --json
expect_json 'map(.stale) == [["gfx1030"], ["gfx1030"], ["gfx1030"], []]'
expect_json 'all(.changes == (.updates | map(.message)))'
expect_error 'stale    suite/a.amber on gfx1030'
in_report 'suite/a.amber on gfx1030'
in_report '<figcaption>before</figcaption>'
expect 0 test suite --update --targets gfx1030,gfx900 --json
expect_json 'map(.stale[]) == []'

mkdir cards
cp "$top/shaders/gallery/01-derivative-after-discard.faulty.amber" cards/leaf.amber
sed -i '/^EXPECT/d; /^GOLDEN/d' cards/leaf.amber
expect 0 test cards --update --findings --kill demote
expect 0 test cards --update
expect_output 'new: killed-neighbour x'
in_report 'New findings'
expect 0 test cards --update --kill demote
expect_output 'gone: killed-neighbour x'

# --ignore holds for one run, or with --update for every target from then on.
scene a 102 0.25
expect 0 test suite/a.amber --ignore depth
expect_output 'note: depth: it is ignored'
expect 1 test suite/a.amber
expect 0 test suite/a.amber --update --ignore depth --ignore absent
expect_output 'depth: ignored from now on'
[ "$(jq -c .ignored suite/golden/a/golden.json)" = '["depth"]' ] || fail 'what is ignored'
[ "$(echo $(ls suite/golden/a))" = 'fb.png golden.json' ] || fail 'the depth is still stored'
expect 0 test suite/a.amber --targets gfx900,gfx1030
expect 1 test suite/a.amber --no-ignore depth
expect_output 'depth: it has no golden'
expect 0 test suite/a.amber --update --no-ignore depth
scene a 102 0.5
expect 1 test suite/a.amber
expect_output 'depth: 400 of 400 pixels differ'

# A capture has no script, and its goldens have its whole name.
unset DISPLAY WAYLAND_DISPLAY
rm suite/a.amber
mv suite/b.amber suite/b.AMBER
expect 0 capture -o suite/frame.gcap -- "$(dirname "$GCNSIM")/leaf-example"
expect 0 test suite/frame.gcap --update --ignore window
expect 0 test suite
expect_output 'note: window: it is ignored'
[ "$(grep '^orphan' "$out")" = 'orphan   suite/golden/a: these goldens have no scene' ] ||
    fail 'the orphans'
in_report 'Goldens that have no scene'
