#!/bin/sh
# GCN code inside a scene, and our own code on its way through compile, disasm and asm.
set -eu
. tests/support/shell.sh
. tests/foreign/twins.sh
cp tests/foreign/by-hand.amber tests/foreign/radv/* "$scratch"
cd "$scratch"

expect 0 run by-hand.amber
expect_error "descriptor buffer set=1 binding=3 offset=0x10"
expect 0 check by-hand.amber
sed 's/v_mov_b32 v5/v_mvo_b32 v5/' by-hand.amber >misspelt.amber
expect 2 run misspelt.amber
expect_error "misspelt.amber:23: unknown instruction 'v_mvo_b32'"
grep -v NUM_THREAD by-hand.amber >unsized.amber
expect 2 run unsized.amber
expect_error "workgroup size"
expect 0 run unsized.amber --abi "cs=register COMPUTE_NUM_THREAD_X 2"
expect 2 run by-hand.amber --abi nobody=radv
expect_error "--abi names 'nobody'"

{
    scene_head
    scene_twins demote demote.frag
} >scene.amber
expect 0 compile demote.frag -o demote.elf
"$GCNSIM" disasm demote.elf >demote.lst
expect 0 asm demote.lst -o again.elf
cmp demote.elf again.elf
expect 0 run scene.amber --shader demote=demote.elf
expect 0 run scene.amber --shader demote=demote.lst

expect 0 asm demote.lst -o demote.bin
"$GCNSIM" disasm demote.bin >raw.lst
expect 0 asm raw.lst -o again.bin
cmp demote.bin again.bin

expect 0 compile abi.vert abi.frag -o pair.elf
expect 2 asm pair.elf -o pair.bin
expect_error "holds 2 shaders"
[ ! -e pair.bin ]
