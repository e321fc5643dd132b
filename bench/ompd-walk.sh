#!/bin/sh
# Compare libgompd with LLVM's libompd on the walks of ompd-walk.c.
#
# Usage: ompd-walk.sh PREFIX LLVM-LIBDIR [RUNS]
#
# PREFIX is where gompd is installed.  LLVM-LIBDIR has libompd.so, and a
# libomp.so that is not stripped.  The two alternate RUNS times.

set -eu
if [ $# -lt 2 ]; then
  echo "usage: $0 PREFIX LLVM-LIBDIR [RUNS]" >&2
  exit 2
fi
prefix=$1 llvm_libdir=$(realpath "$2") runs=${3:-7}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
ln -s "$llvm_libdir/libomp.so" "$work/libgomp.so.1"
${CC:-gcc} -O2 -fopenmp -D_GNU_SOURCE -I"$prefix/include/gompd" \
  "$(dirname "$0")/ompd-walk.c" -o "$work/walk"

# The median of column $1 in file $2.
median() {
  cut -d ' ' -f "$1" "$2" | sort -n | sed -n "$(((runs + 1) / 2))p"
}

export OMP_WAIT_POLICY=passive
printf '%-14s %11s %11s %9s %9s %6s\n' \
  walk 'our reads' 'LLVM reads' 'our us' 'LLVM us' ratio
for walk in threads:1024 tasks:1000; do
  kind=${walk%:*} count=${walk#*:}
  for _ in $(seq "$runs"); do
    LD_LIBRARY_PATH=$prefix/lib/gompd "$work/walk" \
      "$prefix/lib/libgompd.so.1" "$kind" "$count" >>"$work/$kind.ours"
    OMP_DEBUG=enabled LD_LIBRARY_PATH=$work "$work/walk" \
      "$llvm_libdir/libompd.so" "$kind" "$count" >>"$work/$kind.llvm" \
      2>"$work/log" || { cat "$work/log" >&2; exit 1; }
  done
  ours=$(median 2 "$work/$kind.ours") llvm=$(median 2 "$work/$kind.llvm")
  printf '%-14s %11s %11s %9s %9s %6s\n' "$count $kind" \
    "$(median 1 "$work/$kind.ours")" "$(median 1 "$work/$kind.llvm")" \
    "$ours" "$llvm" "$(awk "BEGIN { printf \"%.2fx\", $llvm / $ours }")"
done
