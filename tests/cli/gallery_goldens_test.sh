#!/bin/sh
# Our own examples match their goldens, and stop doing so when whole quad mode is broken.
set -eu
. tests/support/shell.sh

expect 0 test shaders --targets all --output "$scratch"
expect 1 test shaders/demote-derivative.amber --whole-quads never --output "$scratch"
expect_output 'fb: 768 of 1024 pixels differ'
expect_output 'trace: line 1'
expect_output 'gcnsim explain shaders/demote-derivative.amber --pixel 1,0'
[ "$(grep -c 'src="data:image/png;base64,iVBOR' "$scratch/report.html")" = 3 ] || fail 'no pictures'
