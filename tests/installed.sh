#!/bin/sh
# Installs into a scratch folder, uses the program, the library and the completion from there, and uninstalls.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
prefix=$scratch/opt/h
expect() { echo "$1" | grep -qF -- "$2" || { echo "installed.sh: '$2' is not in: $1" >&2; exit 1; }; }

${MAKE:-make} -s --no-print-directory install PREFIX=/opt/h DESTDIR="$scratch"
flags=$(PKG_CONFIG_SYSROOT_DIR=$scratch PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs hypertwtl)
${CC:-cc} docs/example.c $flags -o "$scratch/example"
(
    cd "$scratch"
    PATH=$prefix/bin:$PATH
    hypertwtl demo work >/dev/null
    cd work
    expect "$(hypertwtl synth models/initial-opacity-holds.yaml formulas/initial-opacity.htwtl)" Holds
    printf 'map: S.D\ninitial: S\n' >line.yaml
    expect "$(LD_LIBRARY_PATH=$prefix/lib ../example line.yaml '[D]^[0,9]')" 'done at step 2: 0,0 1,0 2,0'
    expect "$(cat "$prefix/share/man/man1/hypertwtl.1")" '.B \-\-timeout=SECONDS'
    expect "$(bash -c ". $prefix/share/bash-completion/completions/hypertwtl
                       _hypertwtl hypertwtl --ti; echo \$COMPREPLY; _hypertwtl hypertwtl se --engine; echo \$COMPREPLY" | xargs)" '--timeout search'
    expect "others: $(nm -D --defined-only "$prefix/lib/libhypertwtl.so" | grep -vc ' hypertwtl_')" 'others: 0'
)
${MAKE:-make} -s --no-print-directory uninstall PREFIX=/opt/h DESTDIR="$scratch"
expect "left: $(find "$prefix" ! -type d | wc -l)." 'left: 0.'
echo "The installed program and library work."
