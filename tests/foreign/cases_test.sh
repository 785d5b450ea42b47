#!/bin/sh
# Code from ACO, LLVM and LLPC that relies on the hardware or on its driver in some particular way,
# and files stored by the first release.
set -eu
. tests/support/shell.sh
cp -R tests/cases/foreign/. "$scratch"
cd "$scratch"

# The hardware
expect 0 run soffset.amber --shader fs=soffset-vega10.lst
expect 0 run instance.amber --shader vs=instance-gfx900.elf
expect 0 run gatherint.amber --target gfx803 --shader fs=gatherint-gfx803.lst
expect 0 run gather-integers.amber --target gfx803
expect 0 run gather-integers.amber --target gfx900
for stages in "vs fs" vs fs; do
    # shellcheck disable=SC2046,SC2086 # the list is meant to split
    expect 0 run half-varying.amber $(printf -- '--shader %s=half-varying.lst ' $stages)
done
expect 1 run half-varying.amber --shader fs=half-varying.lst \
    --abi "fs=register SPI_PS_INPUT_CNTL_0.FP16_INTERP_MODE 0"
printf 's_mov_b64 s[0:1], src_shared_base\nv_mov_b32 v1, s1\nflat_load_dword v2, v[0:1]\n' >flat.s
expect 3 wave flat.s
expect_error "a flat address in LDS"

# The driver
expect 0 run size2d.amber --shader fs=size2d-gfx900.lst
expect 0 run size2d.amber --shader fs=size2d-gfx900.lst --abi fs=pal
expect 0 run ms.amber --shader fs=ms-gfx900.lst
expect 0 run numgroups.amber --shader cs=numgroups.elf
expect 0 run numgroups.amber --shader cs=numgroups.s
expect 0 run compute-scratch.amber --shader cs=compute-scratch.s
expect 0 run base-vertex.amber --shader vs=base-vertex.lst
cp "$err" base-vertex.abi
expect 0 run base-vertex.amber --shader vs=base-vertex.lst --abi vs=base-vertex.abi --abi vs=explicit
sed 's/weights LOCATION 0/& FORMAT R16_SFLOAT STRIDE 4/' base-vertex.amber >narrow.amber
expect 2 run narrow.amber --shader vs=base-vertex.lst
expect_error "fetches a 32-bit channel from offset 0"

# An attribute's offset is in the code, and must not be added again.
sed 's/weights LOCATION 0/& OFFSET 4 STRIDE 4/; s/DATA 0.0 1.0/DATA 9.0 0.0 1.0/' base-vertex.amber >offset.amber
sed 's/ idxen / idxen offset:4 /' base-vertex.lst >offset.lst
expect 0 run offset.amber --shader vs=offset.lst
expect_error "vertex_input location=0 starts_at_buffer"

# Branches
expect 0 check ps.frag --shader fs=block-order.s
expect 0 run ps.frag --shader fs=block-order.s
if grep -q push_constant "$err"; then fail "a saved mask was taken for a push constant"; fi
expect 0 run branches.amber
expect_error "user_sgpr s1 push_constant 0"

# Constant tables, from an object, from a listing, and after each has been converted and edited
expect 0 wave table.elf
"$GCNSIM" disasm table.elf >again.lst
expect 0 asm again.lst -o again.elf
sed 's/^ *v_mov_b32_e32 v1, 1.0.*/s_nop 0\n&/' again.lst >edited.lst
for code in table.elf table.s again.lst again.elf edited.lst; do
    expect 0 run table.amber --target gfx1030 --shader fs=$code
done
expect 3 asm table.s -o table.bin
expect_error "relocations"
sed '/^table:/d' table.s >lost.s
expect 3 wave lost.s
expect_error "the symbol table is not in the listing"
sed 's/table@abs32@lo/table@gotpcrel32@lo+4/' table.s >global.s
expect 3 wave global.s
expect_error "the relocation table@gotpcrel32@lo+4 needs a linker"
printf 's_getpc_b64 s[0:1]\ns_add_u32 s0, s0, lit(4)\ns_load_dword s2, s[0:1], 0\ns_endpgm\n' >bare.s
expect 3 wave bare.s
expect_error "a constant table that is not in the file"

# Stored by the first release
expect 0 run base-vertex.amber --shader vs=stored/pair.elf --shader fs=stored/pair.elf
expect 0 run base-vertex.amber --shader vs=stored/indexed.lst --abi vs=stored/indexed.abi
expect 0 run base-vertex.amber --shader vs=stored/indexed.lst --abi vs=stored/indexed.abi --abi vs=explicit
expect 0 run base-vertex.amber --shader vs=stored/indexed.lst --abi "vs=user_sgpr s3 constant 0"
