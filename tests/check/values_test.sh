#!/bin/sh
# What explain says of a shader's values. The numbers follow from the scenes' own data.
set -eu
. tests/support/shell.sh
scenes=tests/check/programs
gallery=shaders/gallery

for options in '--target gfx803' '--target gfx900 --kill demote' '--target gfx1030 --wave-size 32'; do
    # One texel in four is opaque: 64/255 at the smallest level.
    expect 0 explain $options $gallery/*-thinning-leaves.faulty.amber --pixel 1,0
    expect_output '(line 14): 0.25098 is less than 0.5'
    expect_output 'gives 0.25098 at mip level 2. At level 0 it gives 1, and the fragment would be kept'

    # The floor rises by 0.1 over four texels, and the pixel lies a quarter of one from its centre.
    expect 0 explain $options $gallery/*-shadow-acne.faulty.amber --pixel 3,2
    expect_output '0.00625 apart, or 410 steps of D16_UNORM, and the stored depth changes by 0.025'
    expect_output 'Draw 0 has no depth bias'

    expect 0 explain $options $gallery/*-peter-panning.faulty.amber --pixel 1,2
    expect_output "the shader's own bias is 0.08"
    expect 0 explain $options $gallery/*-peter-panning.fixed.amber --pixel 1,2
    expect_output 'from a surface in front of this one'

    expect 0 explain $options $gallery/*-coarse-derivative.faulty.amber --pixel 2,1
    expect_output 'is 0.06667. It is coarse'
    expect_output 'own row, would be 0.2.'
done

# NaN and infinity lead back through an image, a buffer and an input.
expect 0 explain $gallery/*-infinite-light.faulty.amber --pixel 3,3
expect_output '(line 12): 1 / 0, a division by zero'
expect 0 explain $gallery/*-swallowed-nan.faulty.amber --pixel 3,3
expect_output '(line 13): inversesqrt(0)'
expect 0 explain $gallery/*-nan-through-buffer.faulty.amber --pixel 3,3
expect_output 'In the compute shader of draw 0: The store'
expect 0 explain $scenes/vertex-nan.amber --pixel 3,3
expect_output 'keeps its fragment because of the comparison'
expect_output 'In the vertex shader of draw 0: The export'

expect 0 explain $scenes/half-precision.amber --pixel 3,1
expect_output '350.25 * 350.25, an overflow of half precision'
expect 0 explain $scenes/half-precision.amber --pixel 3,5
expect_output 'a half-precision float has steps of 0.25'
# Columns 3 to 7 overflow, and only the top four rows use the result.
expect 0 check --json $scenes/half-precision.amber
expect_json 'map([.note, .pixels]) == [["half-overflow", 20]]'

# Hot code is checked several instructions at a time, and loses nothing by it.
for options in '' '--simd portable'; do
    expect 0 check --json $options $scenes/late-nan.amber
    expect_json 'map([.note, .pixels]) == [["swallowed-nan", 64], ["half-overflow", 64]]'
    expect_json '.[0].message | contains("(line 11)") and contains("(0,500)")'
done

expect 0 explain $scenes/fringe.amber --pixel 0,3
expect_output 'takes texels from the opposite edge'
expect_output 'The colour of the transparent texel bleeds'
# A sample that is multiplied by 0 is named, but not followed.
expect 0 explain --json $scenes/fringe.amber --pixel 0,3
expect_json 'last.sources | map(select(.buffer == "earlier").sources) == [null]'

# In a large frame a texel's history is put together from checkpoints. Each window doubles the red.
expect 0 explain $scenes/windows.amber --pixel 5,5
expect_output 'Source texel (5,5): 6 fragments in desktop'
expect_output 'desktop: (0.2, 0, 0, 1) -> (0.4, 0, 0, 1)'
expect_output 'desktop: (0.4, 0, 0, 1) -> (0.8, 0, 0, 1)'
expect 0 explain --json $scenes/windows.amber --pixel 5,5
expect_json 'last.sources[0].sources | map([.draw, .buffer]) == [[8, "window"], [2, "window"]]'

# At 50000 a float has steps of 2^-8, which is a third of what a pixel adds to the position.
expect 0 explain $scenes/far-normal.amber --pixel 3,2
expect_output 'a 32-bit float has steps of 0.0039 there. Then the derivative at'
