#!/bin/sh
# gcnsim diff: counts, tolerances, pictures and bad input.
set -eu
. tests/support/shell.sh

# scene NAME GREEN DEPTH NUMBER: draws a block of 3 by 2 pixels, and stores the number.
scene() {
    cat >"$scratch/$1.amber" <<END_OF_SCENE
#!amber
SHADER vertex vs PASSTHROUGH
SHADER fragment fs GLSL
#version 450
layout(location = 0) out vec4 color;
layout(binding = 0) buffer Data { float numbers[]; };
void main() {
  color = vec4(0, $2, 0, 255) / 255.0;
  gl_FragDepth = $3;
  numbers[2] = $4;
}
END
BUFFER fb FORMAT R8G8B8A8_UNORM
BUFFER ds FORMAT D32_SFLOAT
BUFFER data DATA_TYPE float SIZE 4 FILL 0
PIPELINE graphics p
  ATTACH vs
  ATTACH fs
  FRAMEBUFFER_SIZE 8 8
  DEPTH
    TEST on
    WRITE on
    COMPARE_OP always
  END
  BIND BUFFER fb AS color LOCATION 0
  BIND BUFFER ds AS depth_stencil
  BIND BUFFER data AS storage DESCRIPTOR_SET 0 BINDING 0
END
RUN p DRAW_RECT POS 4 1 SIZE 3 2
END_OF_SCENE
}

scene a 100 0.5 1.0
scene b 103 0.625 1.5
a=$scratch/a.amber
b=$scratch/b.amber

for other in '--engine cycle' '--engine spirv' '--target gfx1030' '--disable-pass all'; do
    expect 0 diff "$a" --vs "$other"
    expect_output "No difference in 3 buffers"
done

expect 1 diff "$a" "$b"
expect_output "fb: 6 of 64 pixels differ; the first is (4,1), with 0 100 0 255 against 0 103 0 255"
expect_output "ds: 6 of 64 pixels differ; the first is (4,1), with 0.5 against 0.625"
expect_output "data: 1 of 4 elements differ; the first is element 2, with 1 against 1.5"

expect 0 diff "$a" "$b" --tolerance 3 --depth-tolerance 0.125 --data-tolerance 0.5
expect 1 diff "$a" "$b" --tolerance 2 --depth-tolerance 0.125 --data-tolerance 0.5 --json
expect_json '.[0] | [.differences[].buffer] == ["fb"] and .differences[0].pixel == [4, 1]'
expect 1 diff "$a" "$b" --buffer ds --pixel 6,2 --json
expect_json '.[0] | .compared == 1 and .cause.buffer == "ds" and .cause.pixel == [6, 2]'
expect 1 diff "$a" "$b" --pixel 0,0
expect_output "That pixel does not differ"

# A PNG has its width and height at byte 16.
size_of() {
    od -An -tu1 -j16 -N8 "$1" | awk '{ print $3 * 256 + $4 "x" $7 * 256 + $8 }'
}
expect 1 diff "$a" "$b" --png "$scratch/marks.png" --side-by-side "$scratch/row.png"
expect_output 'fb: 6 of 64 pixels differ'
[ "$(size_of "$scratch/marks.png")" = 8x8 ] || fail "the difference image has another size"
[ "$(size_of "$scratch/row.png")" = 1216x448 ] || fail "the pictures are not magnified"
long_name=$scratch/$(printf 'é%.0s' $(seq 100)).amber
cp "$b" "$long_name"
expect 1 diff "$a" "$long_name" --side-by-side "$scratch/row.png"
expect_output 'fb: 6 of 64 pixels differ'

# Only the second level of this image differs.
for fill in 2 3; do
    printf '#!amber\nIMAGE mips FORMAT R32_UINT DIM_2D WIDTH 4 HEIGHT 4 MIP_LEVELS 2 %s\n' \
        "FILL_LEVELS 1 $fill END" >"$scratch/mips$fill.amber"
done
expect 1 diff "$scratch/mips2.amber" "$scratch/mips3.amber" --buffer mips
expect_output "mips, level 1: 4 of 4 pixels differ; the first is (0,0), with 2 against 3"

expect 2 diff "$a"
expect_error "--vs"
expect 2 diff "$a" --vs '--kill gently'
expect_error '--kill takes terminate|demote'
expect 2 diff "$a" "$b" --tolerance -1
expect_error '--tolerance takes a number that is 0 or more'
expect 2 diff "$a" "$b" --pixel 8,0
expect_error 'has a pixel 8,0'
expect 2 diff "$a" "$b" --buffer missing
expect_error "no buffer named 'missing'"
expect 2 diff "$a" "$b" --buffer data --png "$scratch/none.png"
expect_error 'no image was compared'
expect 2 diff "$a" "$b" --png "$scratch/no/such/folder.png"
expect_error 'folder.png: cannot write'
expect 2 diff "$a" "$scratch/mips2.amber"
expect_error "nothing to compare"
expect 2 diff "$a" shaders/leaf.amber
expect_error "'fb' cannot be compared"
loop=shaders/gallery/05b-demote-in-loop
expect 4 diff $loop.fixed.amber $loop.faulty.amber --max-instructions 1000
expect_error "on the second side"
