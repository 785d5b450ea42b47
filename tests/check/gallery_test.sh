#!/bin/sh
# Each faulty scene of the gallery gets the diagnosis that its header names. Its corrected twin
# passes, with no finding and no note; so does every test scene, notes aside.
set -eu
. tests/support/shell.sh

for faulty in shaders/gallery/*.faulty.amber; do
    diagnosis=$(sed -n 's/^# Diagnosis: //p' "$faulty")
    attempt check --json "$faulty"
    expect_json "any(.[]; (.finding // .note) == \"$diagnosis\" and .pixels > 0)"
    case $diagnosis in
    missing-wait*) ;; # the fast engine delivers every result at once
    *) attempt run --max-instructions 100000 "$faulty" && expect_status 1 4 ;;
    esac
done

expect 0 run shaders/gallery/*.fixed.amber
expect 0 check --json shaders/gallery/*.fixed.amber
expect_json 'length == 0'

for target in gfx803 gfx900 gfx1010 gfx1030; do
    expect 0 check --target "$target" $(find tests/scenes -name '*.amber')
done
