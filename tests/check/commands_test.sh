#!/bin/sh
# check, explain, trace and wave, as a user runs them.
set -eu
. tests/support/shell.sh
scene=shaders/kill-derivative.amber
discard=$(grep -n ') discard;' $scene | cut -d: -f1)
derivative=$(grep -n dFdxCoarse $scene | cut -d: -f1)

# One pixel of each quad is discarded, and the other three depend on it.
for threads in 1 3; do
    expect 1 check --json --threads $threads $scene
    expect_json "length == 1 and (.[0] | .finding == \"killed-neighbour\" and .pixels == 768 and
        .cause.line == $discard and .instruction.line == $derivative)"
done
expect 0 check --kill demote $scene
expect 1 check --kill demote --whole-quads never $scene
expect_output sleeping-neighbour

expect 1 check --json --target gfx1010 --dummy-export never shaders/kill-unattached-output.amber
expect_json '.[0].finding == "lost-discard" and .[0].pixels == 15 * 32'

expect 1 explain --json --pixel 5,0 $scene
expect_json '.[0].fragment == "written" and .[1].finding == "killed-neighbour" and .[1].pixel == [5, 0]'
expect 0 explain --json --pixel 4,0 $scene
expect_json ".[0].fragment == \"killed\" and .[0].discard.line == $discard"
expect 0 explain --json --pixel 4,0 --kill demote $scene
expect_json '.[0].fragment == "demoted"'
expect 0 explain --pixel 1,1 shaders/gallery/06-early-depth-discard.faulty.amber
expect_output 'stored by draw 0, primitive 0, before its shader ran; then it was discarded'
expect 0 explain --json --pixel 6,0 shaders/gallery/12-mip-seam.faulty.amber
expect_json '.[0].mip_level == 6'
expect 2 explain --pixel 32,0 $scene
expect_error 'outside the 32x32 framebuffer'

expect 0 trace --pixel 5,0 --quad $scene
expect_output 'x###  0x'
expect 0 trace --pixel 5,0 --quad --kill demote $scene
expect_output 'd###  0x'
expect 0 trace --json --draw 0 --stage fragment --wave 2 $scene
expect_json 'all(.wave == "2") and .[0].pc == 0 and .[-1].text == "s_endpgm"'
expect 0 trace --pixel 5,0 --registers --vcd "$scratch/trace.vcd" $scene
grep -q '^\$var wire 64 . exec ' "$scratch/trace.vcd" || fail 'the dump has no exec signal'
grep -q '^\$scope module v2 ' "$scratch/trace.vcd" || fail 'the dump has no registers'

cat >"$scratch/add.lst" <<'END'
v_add_f32 v0, s4, v1
v_cmp_lt_f32 vcc, 2.0, v0
s_and_b64 exec, exec, vcc
s_endpgm
END
expect 0 wave --json --registers --exec 0xff --set v1=1.0,2.0 --set s4=0.5 "$scratch/add.lst"
expect_json '.[0].writes.v0[0:3] == ["0x3fc00000", "0x40200000", "0x3fc00000"] and
    .[2].exec == "0x00000000000000aa"'
for setting in v256=0 v0= v0=1x s0=1,2 s0=0x100000000 's[3:1]=0' q=1; do
    expect 2 wave --set "$setting" "$scratch/add.lst"
    expect_error "cannot set '$setting'"
done

# A piece of a shader ends after its last line, and pointers that nobody set lead to memory.
cat >"$scratch/piece.lst" <<'END'
v_lshlrev_b32 v2, 2, v0
.rept 3
v_add_u32 v0, 5, v0
.endr
global_store_dword v[2:3], v0, off
global_load_dword v1, v[2:3], off offset:4
s_waitcnt vmcnt(0)
END
for engine in fast cycle; do
    expect 0 wave --json --registers --engine $engine --exec 0x3 --set v0=lane "$scratch/piece.lst"
    expect_json '.[5].writes.v1[0] == "0x00000010" and .[3].line == 3 and .[-1].text == "s_endpgm"'
done
expect 4 wave --set v0=0x20000000 "$scratch/piece.lst"
expect_error 'where nothing is mapped'

# A verdict does not depend on the preset: only the operand that DPP permutes needs wait states.
for preset in pal radv; do
    printf ';! abi %s\nv_mov_b32 v1, 0\nv_sub_f32_dpp v2, v0, v1 quad_perm:[1,1,1,1]\n' $preset >"$scratch/dpp.lst"
    expect 0 wave "$scratch/dpp.lst"
    sed -i 's/v0, v1/v1, v0/' "$scratch/dpp.lst"
    expect 1 wave "$scratch/dpp.lst"
    expect_output missing-wait-states
done

# LLVM leaves the half of a pair that cannot matter unwritten.
for case in '0 v_mad_u64_u32 v[4:5], s[8:9], v0, 7, v[6:7]' '1 v_mad_u64_u32 v[4:5], s[8:9], v0, 7, v[5:6]' \
    '0 v_ashrrev_i64 v[4:5], 33, v[5:6]' '1 v_ashrrev_i64 v[4:5], 31, v[5:6]' \
    '0 s_bfe_i64 s[8:9], s[20:21], 0x200000\nv_mov_b32 v4, s9' '1 s_lshr_b64 s[8:9], s[20:21], 1\nv_mov_b32 v4, s8'; do
    printf ';! register SPI_SHADER_PGM_RSRC2_PS.USER_SGPR 0\n;! register SPI_PS_INPUT_ENA 2\nv_mov_b32 v6, 1\ns_mov_b32 s20, 1\n%b\nexp mrt0 v4, v4, v4, v4 done vm\ns_endpgm\n' \
        "${case#* }" >"$scratch/halves.lst"
    expect "${case%% *}" check --shader "fs=$scratch/halves.lst" $scene
    [ "$status" = 0 ] || expect_output 'finding: unwritten-register'
done

printf '; %080d\ns_endpgm\0\0\0\n' 0 >"$scratch/damaged.lst"
expect 2 wave "$scratch/damaged.lst"
expect_error 'zero byte'

# Over a thousand undefined values that reach nothing do not take the blame for the one that does.
expect 1 check --json tests/check/programs/many-origins.amber
expect_json 'map(select(.finding) | [.finding, .instruction.line]) == [["inactive-neighbour", 20]]'
