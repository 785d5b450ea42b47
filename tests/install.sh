#!/bin/sh
# What `make install` and `make deb` deliver works from another folder, with no source tree.
set -eu
. tests/support/shell.sh
. tests/support/display.sh
start_display

# try_out PREFIX LIBDIR
try_out() {
    GCNSIM=$1/bin/gcnsim
    examples=$1/share/gcnsim
    expect 0 run "$examples/shaders/demote-derivative.amber"
    expect 1 check "$examples/shaders/kill-derivative.amber"
    expect_output 'finding: killed-neighbour'
    expect 0 test "$examples/shaders/demote-derivative.amber"
    if "$GCNSIM" help view >/dev/null 2>&1; then
        expect 0 view "$examples/shaders/demote-derivative.amber" --screenshot view.png
    fi
    expect 0 exec --png 3=cube.png -- vkcube --c 5
    [ "$(convert cube.png -format %k info:)" -gt 100 ] || fail 'there is no cube'
    rm cube.png
    expect 1 exec --check -- "$1/bin/gcnsim-leaf-example" --frames 1
    expect_output killed-neighbour
    expect 0 exec -- printenv VK_ICD_FILENAMES
    expect_output "$examples/gcnsim_icd.json"
    [ ! -e "$1/share/vulkan" ] || fail 'the manifest is where the loader looks'
    # shellcheck disable=SC2046 # a list of flags
    cc -Wall -Werror "$examples/examples/embed.c" \
        $(PKG_CONFIG_PATH=$2/pkgconfig pkg-config --cflags --libs gcnsim) -o embed
    ./embed "$examples/shaders/kill-derivative.amber" gfx1030 >"$out"
    expect_output killed-neighbour
    ! nm -D --defined-only "$2/libgcnsim.so" | grep -vi ' gcnsim_' || fail 'other names exported'
    ls "$1"/share/man/man1/gcnsim.1* "$1/share/bash-completion/completions/gcnsim" >/dev/null
}

make -s install PREFIX="$scratch/prefix" >/dev/null
dpkg-deb --extract "$(make -s deb | tail -n 1)" "$scratch/root"
(
    cd "$scratch"
    try_out "$scratch/prefix" "$scratch/prefix/lib"
    libdir=$scratch/root/usr/lib/$(cc -print-multiarch)
    export PKG_CONFIG_SYSROOT_DIR="$scratch/root" LD_LIBRARY_PATH="$libdir"
    try_out "$scratch/root/usr" "$libdir"
)
make -s uninstall PREFIX="$scratch/prefix"
[ -z "$(find "$scratch/prefix" ! -type d)" ] || fail 'uninstall left files'
