#!/bin/sh
# A change in anything that a scene writes fails its golden test, on every engine.
set -eu
. tests/support/shell.sh
export ASAN_OPTIONS=detect_leaks=0 # lavapipe keeps memory to the end
cp -R tests/cli/goldens-version-1 "$scratch/suite"
cp shaders/leaf.amber "$scratch"
cd "$scratch"
cp suite/kinds.amber original
engines='fast spirv vulkan'

# changed EDIT MESSAGE...: with that edit to the scene, these are its problems on each engine.
changed() {
    sed "$1" original >suite/kinds.amber
    shift
    messages=$(jq -n '$ARGS.positional' --args "$@")
    for engine in $engines; do
        expect 1 test suite/kinds.amber --engine "$engine" --device llvmpipe --json
        expect_json ".[0].problems | map(.message) == $messages"
    done
    cp original suite/kinds.amber
}

# Goldens of version 1 pass, and say what they lack until they are updated, target by target.
for engine in $engines; do
    expect 0 test suite --engine "$engine" --device llvmpipe --json
    expect_json 'map([.outcome, .target, .notes]) == [
        ["passed", "gfx900",
         ["levels: goldens of version 1 hold only the first mip level; --update stores the rest"]],
        ["passed", "gfx1030", []]]'
done
changed 's/SAMPLE_MASK 5/SAMPLE_MASK 13/' \
    'samples: 8 of 64 samples differ; sample 3 of (0,0) is 51 102 153 255, and was 0 0 0 0'
expect 0 test suite/kinds.amber --update --target gfx803
expect 0 test suite/kinds.amber
expect_output 'note: levels: goldens of version 1'
expect 0 test suite/kinds.amber --update --json
expect_json '.[0].changes == ["levels, level 1: new", "levels, level 2: new"]'
expect 0 test suite/kinds.amber --json
expect_json '.[0].notes == []'

changed 's/^CLEAR_DEPTH draw 0.25/CLEAR_DEPTH draw 0.5/' \
    'depth: 64 of 64 samples differ; sample 0 of (0,0) is 0.5, and was 0.25'
changed 's/MIP_LEVELS 3/MIP_LEVELS 2/' 'levels, level 2: the scene no longer writes it'
changed '/^GENERATE_MIPMAPS/d' 'levels: the scene no longer writes it' \
    'levels, level 1: the scene no longer writes it' 'levels, level 2: the scene no longer writes it'
changed '$a PIPELINE graphics last\nATTACH vs\nFRAMEBUFFER_SIZE 1 1\nBIND BUFFER levels AS color LOCATION 0 BASE_MIP_LEVEL 2\nEND\nCLEAR last' \
    'levels, level 2: 1 of 1 pixels differ; (0,0) is 0 0 0 0, and was 51 51 51 51'

# A word that the script's type calls padding.
sed 's/uint32 SIZE 2/vec3<uint32> SIZE 1/; s/RUN count 2/RUN count 3/' original >suite/kinds.amber
expect 0 test suite/kinds.amber --update
cp suite/kinds.amber original
changed 's/RUN count 3/RUN count 4/' \
    'words: 1 of 1 elements differ; element 0 is 7 8 9 with 0x0a in byte 12, and was 7 8 9 with 0x00 in byte 12'

# Nor does diff call two scenes the same without looking at all that they write.
sed 's/\<words\>\( [AD]\)/renamed\1/' original >renamed.amber
expect 2 diff original renamed.amber
expect_error "only the first side has 'words'"
expect 0 diff original renamed.amber --buffer samples

# Findings are compared whichever engine draws.
echo 'GOLDEN TOLERANCE 255' >>leaf.amber
expect 0 test leaf.amber --update --findings
expect 0 test leaf.amber --engine spirv
expect 1 test leaf.amber --engine spirv --kill demote
expect_output 'findings: line 1 is nothing'

# A mask in a wave that is too late to be listed.
late_wave() {
    cat >waves.amber <<EOF
SHADER compute cs GLSL
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Out { uint word; };
void main() { if (gl_GlobalInvocationID.x == $1u) atomicAdd(word, 1u); }
END
BUFFER word DATA_TYPE uint32 SIZE 1 FILL 0
PIPELINE compute p
  ATTACH cs
  BIND BUFFER word AS storage DESCRIPTOR_SET 0 BINDING 0
END
RUN p 1030 1 1
EOF
}
late_wave 65600
expect 0 test waves.amber --update --traces
expect 0 test waves.amber
late_wave 65601
expect 1 test waves.amber
expect_output 'trace: line 1025 is'

# Every command gives a scene its own options, and the user's come after them.
expect 1 check leaf.amber
expect_output 'finding: killed-neighbour'
expect 0 run leaf.amber --kill demote --png demoted.png
echo 'GOLDEN OPTION kill demote' >>leaf.amber
expect 0 check leaf.amber
expect 0 run leaf.amber --png own.png
cmp demoted.png own.png
expect 0 explain leaf.amber --pixel 0,0
expect_output demoted
expect 1 check leaf.amber --kill terminate
expect_output 'finding: killed-neighbour'
expect 1 diff leaf.amber --vs '--kill terminate'
expect_output 'pixels differ'
expect 0 test leaf.amber --kill terminate
echo 'GOLDEN OPTION kill later' >>leaf.amber
expect 2 run leaf.amber
expect_error "leaf.amber:$(wc -l <leaf.amber): --kill takes terminate|demote, not 'later'"
