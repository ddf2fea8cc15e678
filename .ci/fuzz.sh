# shellcheck shell=bash
# The fuzz command of ./dev, which sources this file for it.
# shellcheck disable=SC2154  # root is set by ./dev.

# fuzz_one TARGET SECONDS: the corpus grows from run to run.
fuzz_one() {
  local target=$1 work=$root/build-fuzz/runs/$1 status=0 kept=()
  mkdir -p "$work/corpus"
  if [[ -d $root/tests/fuzz/kept/$target ]]; then kept=("$root/tests/fuzz/kept/$target"); fi
  say "fuzzing $target for $2 s"
  TIDEPOOL_FUZZ_TARGET=$target TIDEPOOL_FUZZ_SEEDS=$work/corpus UBSAN_OPTIONS=print_stacktrace=1 \
    "$root/build-fuzz/bin/tidepool-fuzz" \
    -max_total_time="$2" -timeout=10 -max_len=16384 -rss_limit_mb=2048 -malloc_limit_mb=256 -print_funcs=0 \
    -artifact_prefix="$work/" "$work/corpus" "${kept[@]}" >"$work/log" 2>&1 || status=$?
  if ((status == 0)); then
    say "$target: $(grep -E '^#[0-9]+[[:space:]]+DONE' "$work/log")"
  else
    grep -vE '^#[0-9]+[[:space:]]+(NEW|REDUCE|pulse)' "$work/log" | tail -n 60 >&2
  fi
  return "$status"
}

command_fuzz() {
  local seconds=${1-60} targets=("${@:2}") target failed=()
  [[ $seconds =~ ^[1-9][0-9]{0,6}$ ]] || bad_usage "SECONDS is \"$seconds\", expected a whole number from 1 to 9999999"
  if ((${#targets[@]} == 0)); then
    for target in "$root"/tests/fuzz/targets/*.cpp; do targets+=("$(basename "$target" .cpp)"); done
  fi
  for target in "${targets[@]}"; do
    [[ -f $root/tests/fuzz/targets/$target.cpp ]] || bad_usage "there is no target \"$target\" in tests/fuzz/targets"
  done
  need clang-16 libclang-rt-16-dev llvm-16
  build fuzz tidepool-fuzz
  # One target to a core.
  local -A pids
  for target in "${targets[@]}"; do
    while (($(jobs -pr | wc -l) >= $(nproc))); do sleep 1; done
    fuzz_one "$target" "$seconds" &
    pids[$target]=$!
  done
  for target in "${targets[@]}"; do wait "${pids[$target]}" || failed+=("$target"); done
  if ((${#failed[@]})); then
    say "findings in: ${failed[*]}. Their inputs and logs are in build-fuzz/runs"
    return 1
  fi
  say "no findings"
}
