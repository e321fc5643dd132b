#!/usr/bin/env bash
# Time the debugger extensions of the installation under PREFIX.
#
#   bench/gdb.sh PREFIX [ratios|commands [THREADS[+TASKS]...]]
#
# "ratios" compares whole GDB sessions with and without the extension, taking
# turns, and prints medians of $ROUNDS runs.  "commands" times each command of
# GDB and LLDB once, with TASKS blocked tasks if given.
# $GDB and $LLDB choose the debuggers.  RUNTIME=system leaves the program on
# GCC's own libgomp.
set -euo pipefail

gompd=${1:?usage: $0 PREFIX [ratios|commands [THREADS[+TASKS]...]]}/bin/gompd
part=${2:-all}
sizes=("${@:3}")
gdb=${GDB:-gdb}
here=$(dirname "$(realpath "$0")")
scratch=$(mktemp -d)
program=$scratch/stuck
pid=
trap 'stop_program; rm -r "$scratch"' EXIT

gcc -g -fopenmp -I"$here/../testsuite/lib" "$here/stuck.c" -o "$program"
export OMP_STACKSIZE=128K
runtime=${RUNTIME:-gompd}
wrapper=("$gompd" run --)
[ "$runtime" = gompd ] || wrapper=(env)
batch=(-nx -batch -iex 'set debuginfod enabled off')

start_program() {
  local size
  IFS=+ read -ra size <<<"$1"
  read -r _ pid < <(OMP_NUM_THREADS=${size[0]} exec "${wrapper[@]}" "$program" \
    "${size[@]:1}")
}

stop_program() {
  [ -z "$pid" ] || kill "$pid"
  pid=
}

# Both run the program on the same runtime, so that only the extension differs.
extended() { "$gompd" gdb "${batch[@]}" -iex "set omp runtime $runtime" "$@"; }
bare() {
  "$gdb" "${batch[@]}" -iex 'set auto-load python-scripts off' \
    -iex "set exec-wrapper ${wrapper[*]@Q}" "$@"
}

# The GDB or LLDB command that runs $2 and prints "TIME SECONDS $2".
timed() {
  local run="gdb.execute('$2', to_string=True)"
  [ "$1" = python ] || run="lldb.debugger.HandleCommand('$2')"
  echo "$1 import time; t = time.time(); $run;" \
    "print(); print('TIME', time.time() - t, '$2')"
}

# Run a session and print its duration, or that of its timed command.  It
# must print something that matches $1.
measure() {
  local start=$EPOCHREALTIME
  "${@:2}" >"$scratch/output" 2>&1
  local end=$EPOCHREALTIME
  grep -Eq "$1" "$scratch/output" || { tail "$scratch/output" >&2; exit 1; }
  awk -v s="$start" -v e="$end" '/^TIME / { t = $2 } END { print t ? t : e - s }' \
    "$scratch/output"
}

median() { sort -g "$1" | awk '{ v[NR] = $1 } END { print v[int((NR + 1) / 2)] }'; }

# Print a row for the function $2, which gets "bare" or "extended".
compare() {
  rm -f "$scratch"/{bare,extended}
  for ((round = 0; round < ${ROUNDS:-5}; round++)); do
    for kind in bare extended; do "$2" $kind >>"$scratch/$kind"; done
  done
  awk -v n="$1" -v b="$(median "$scratch/bare")" \
    -v e="$(median "$scratch/extended")" \
    'BEGIN { printf "%-44s %9.3f %9.3f %6.2fx\n", n, b, e, e / b }'
}

attach() {
  if [ "$1" = bare ]; then
    measure ' take_part ' bare -p "$pid" -ex 'info threads' \
      -ex 'thread apply all bt'
  else
    measure 'continues on' extended -p "$pid" -ex 'info omp threads' \
      -ex 'omp why' -ex 'thread apply all bt'
  fi
}

run_to_breakpoint() {
  measure 'hit Breakpoint 1' "$1" -ex 'break stepped' -ex run "$program"
}

step_over_calls() {
  measure '^TIME' "$1" -ex 'break stepped' -ex run \
    -ex 'set scheduler-locking on' -ex "$(timed python 'next 200')" "$program"
}

ratios() {
  printf '%-44s %9s %9s %7s\n' "$("$gdb" --version | head -1)" 'bare, s' \
    'gompd, s' ratio
  for threads; do
    start_program "$threads"
    compare "attach, list, why, backtraces; $threads threads" attach
    stop_program
    export OMP_NUM_THREADS=$threads
    compare "run to a breakpoint; $threads threads" run_to_breakpoint
    compare "200 times next; $threads threads" step_over_calls
  done
}

# Time the commands $3... after the command $2, in the debugger $1.
time_commands() {
  local words=() command
  if [ "$1" = gdb ]; then
    for command in "${@:3}"; do words+=(-ex "$(timed python "$command")"); done
    extended -p "$pid" -ex "$2" "${words[@]}"
  else
    for command in "${@:3}"; do words+=(-o "$(timed script "$command")"); done
    "$gompd" lldb --no-lldbinit --batch -p "$pid" -o "$2" "${words[@]}"
  fi 2>&1 | awk -v d="$1" '/^TIME / {
    t = $2; $1 = $2 = ""; printf "  %-5s%-30s %9.3f s\n", d, $0, t }'
}

commands() {
  local views=('info omp '{threads,teams,tasks,locks,icvs,env}
    'omp why' 'omp backtrace')
  for threads; do
    echo "threads+tasks: $threads"
    start_program "$threads"
    time_commands gdb 'thread 4' "${views[@]}" bt 'omp parent' \
      'thread apply all bt' 'set omp unwind off' 'thread apply all bt' \
      'info threads'
    time_commands lldb 'thread select 4' "${views[@]}" 'omp bt' 'omp parent' \
      'omp bt all' 'bt all'
    stop_program
  done
}

case $part in
  ratios | commands) [ ${#sizes[@]} -gt 0 ] || sizes=(4 1024); "$part" "${sizes[@]}" ;;
  all) ratios 4 1024; commands 4 1024 10000 4+100000 4+1000000 ;;
  *) echo "$0: no part called $part" >&2; exit 2 ;;
esac
