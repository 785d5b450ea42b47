#!/bin/sh
# What makes a long trace readable, and value change dumps as GTKWave reads them.
set -eu
. tests/support/shell.sh
. tests/support/display.sh
scene=shaders/kill-derivative.amber

# Lane n leaves the inner loop after n + 1 passes. The last branch goes back, but closes no loop.
cat >"$scratch/loops.lst" <<'END'
    s_mov_b32 s0, 0
outer:
    s_mov_b64 s[2:3], exec
    v_mov_b32 v1, 0
inner:
    v_add_u32 v1, 1, v1
    v_cmp_le_u32 vcc, v1, v0
    s_and_b64 exec, exec, vcc
    s_cbranch_execnz inner
    s_mov_b64 exec, s[2:3]
    s_add_u32 s0, s0, 1
    s_cmp_lt_u32 s0, 2
    s_cbranch_scc1 outer
    s_branch aside
end:
    s_endpgm
aside:
    s_branch end
END
loops() {
    expect 0 wave --exec 0x7 --set v0=lane "$@" "$scratch/loops.lst"
}
loops --json
expect_json 'map(select(.pc == 12) | .loops | map(.iteration)) == [[0,0], [0,1], [0,2], [1,0], [1,1], [1,2]]
    and map(select(.pc == 32).loops) == [[{pc: 4, iteration: 0}], [{pc: 4, iteration: 1}]]
    and all(.[] | select(.pc == 0 or .pc >= 44); .loops == [])'
loops --json --exec-changes
expect_json 'map(.exec[-1:]) == ["6", "4", "0", "7", "6", "4", "0", "7"] and .[0].step == 5'
loops --exec-changes
expect_output '; loop at 0x0c, iteration 1.2'
expect_output '; left the loop at 0x04 in iteration 1'
[ "$(grep -c '  0x' "$out")" = 8 ] || fail 'not just the eight changes of exec'

# A loop that is entered in its middle, as LLVM lays some out.
cat >"$scratch/rotated.lst" <<'END'
    s_branch head
latch:
    s_add_u32 s0, s0, 1
head:
    s_cmp_lt_u32 s0, 2
    s_cbranch_scc1 latch
    s_endpgm
END
expect 0 wave --json "$scratch/rotated.lst"
expect_json 'map(.loops[0].iteration) == [null, 0, 0, 0, 1, 1, 1, 2, 2, null]'

# A demoted lane is never called killed, even once it is switched off.
expect 0 trace --pixel 5,0 --quad --kill demote --exec-changes $scene
expect_output 'd###  0x'
expect_output '-###  0x'
# The first lane of each quad is discarded. Three of them are not covered, and so were helpers anyway.
expect 0 trace --json --pixel 5,0 --kill demote $scene
expect_json 'all(.killed == "0x0000000000000000") and .[-1].demoted == "0x1111111101110110"'
expect 0 trace --json --pixel 5,0 $scene
expect_json 'all(.demoted == "0x0000000000000000") and .[-1].killed == "0x1111111111111111"'

# read_dump SIGNAL: prints "time scope value" for each change, after a round trip through GTKWave.
read_dump() {
    vcd2fst "$scratch/trace.vcd" "$scratch/trace.fst" >"$err" 2>&1 || fail 'vcd2fst refuses the dump'
    fst2vcd "$scratch/trace.fst" | awk -v signal="$1" '
        $1 == "$scope" { scope = $3 }
        $1 == "$var" && $5 == signal { scope_of[$4] = scope }
        /^#/ { time = substr($1, 2) }
        /^[bs]/ && $2 in scope_of { gsub(/\\040/, " ", $1); print time, scope_of[$NF], substr($1, 2) }'
}

# expect_dump_agrees FILTER: the dump has each instruction at the time that the filter gives.
expect_dump_agrees() {
    jq -sr "$1" "$out" | sort >"$scratch/wanted"
    read_dump instruction | cut -d' ' -f1,3- | grep -vE '^[0-9]+ (launch|-)$' | sort >"$scratch/read"
    [ -s "$scratch/read" ] || fail 'the dump has no instructions'
    diff "$scratch/wanted" "$scratch/read" || fail 'the dump differs from the trace'
}

loops --json --registers --vcd "$scratch/trace.vcd"
expect_dump_agrees '.[] | "\(.step + 1) \(.text)"'
[ "$(read_dump iteration | cut -d' ' -f3 | uniq | xargs)" = '- 0 0.0 0.1 0.2 0 1 1.0 1.1 1.2 1 -' ] ||
    fail 'the dump has other iterations'

expect 0 trace --json --engine cycle --vcd "$scratch/trace.vcd" $scene
expect_dump_agrees '.[] | "\(.cycle) \(.text)"'
[ "$(read_dump stage | grep fragment | cut -d' ' -f2 | sort -u | wc -l)" -gt 1 ] ||
    fail 'no waves overlap in the dump'

# A program's frame.
expect 0 capture -o "$scratch/frame.gcap" -- "$example"
expect 0 trace --json --engine cycle --pixel 64,64 --vcd "$scratch/trace.vcd" "$scratch/frame.gcap"
expect_dump_agrees '.[] | "\(.cycle) \(.text)"'
