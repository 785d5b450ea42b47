#!/bin/sh
# The public corpus on the reference interpreter.
TARGETS=gfx900 exec "$(dirname "$0")/corpus.sh" --engine spirv
