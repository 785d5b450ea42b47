#!/bin/sh
# A pixel's history is that of one image, sample by sample, and leads back through earlier passes.
set -eu
. tests/support/shell.sh
scenes=tests/check/programs

expect 0 explain --json $scenes/two-targets.amber --buffer shadow --pixel 2,2
expect_json 'map(select(.fragment).draw) == [0, 0] and (last.changes | map(.change)) == ["clear"]'
expect 0 explain --json $scenes/two-targets.amber --pixel 2,2
expect_json 'map(select(.fragment).draw) | unique == [1]'
expect 0 explain --json $scenes/two-targets.amber --buffer shadow --pixel 1,9
expect_json '.[0].fragment == "killed"'
expect 0 explain --json $scenes/two-targets.amber --buffer shadow --pixel 1,9 --kill demote
expect_json '.[0].fragment == "demoted"'
expect 2 explain $scenes/two-targets.amber --buffer shadow --level 1 --pixel 2,2

# An alpha of a quarter covers one sample in four.
expect 0 explain $scenes/alpha-to-coverage.amber --pixel 6,1
expect_output 'alpha to coverage left 1 of 4 samples'

# Column 4 of the last image is column 3 of the first, whose left neighbour was discarded.
expect 1 explain --json $scenes/post-process.amber --buffer shown --pixel 4,2
expect_json 'last.sources[0] | .buffer == "mirrored" and .texel == [4, 2] and
    .sources[0].buffer == "scene" and .sources[0].texel == [3, 2]'
expect_json 'map(select(.finding)) | length == 1 and .[0].finding == "killed-neighbour" and
    .[0].draw == 0 and .[0].cause.line == 8'
expect 0 explain --json $scenes/post-process.amber --buffer shown --pixel 1,2
expect_json 'map(select(.finding)) == []'

# What a sampled pass was tested against is drawn in full, not only around the pixel.
expect 0 explain $scenes/depth-prepass.amber --pixel 1,2
expect_output 'export      mrt0 = (0, 0, 1, 1)'
expect_output 'blend       src * src.a + dst * (1 - src.a); for alpha, src * 1 + dst * 0'
expect_output 'loaded      texel (254,2) of scene'
expect_output 'That depth was stored by draw 0'
expect 0 explain $scenes/depth-prepass.amber --buffer depth --pixel 1,2
expect_output 'depth 0 -> depth 1'

# So is what a shader that stores to memory was tested against.
expect 0 explain --json $scenes/counted-behind.amber --pixel 5,1
expect_json 'map(select(.fragment == "written" and .draw == 2).exports[0].exported) == [[0, 1, 0, 1]]'
