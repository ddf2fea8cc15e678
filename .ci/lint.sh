# shellcheck shell=bash
# The lint and format commands of ./dev, which sources this file for them.
# shellcheck disable=SC2154  # root and build_packages are set by ./dev.

cpp_files=() cpp_units=() shell_files=() python_files=() js_files=() js_packages=()

# Sorts the files that git tracks, or would, by language. Scripts are known by their first line.
find_sources() {
  local listing file first
  listing=$(git -c core.quotePath=false ls-files --cached --others --exclude-standard --deduplicate)
  while IFS= read -r file; do
    [[ -f $file ]] || continue
    case $file in
      *.cpp | *.c) cpp_files+=("$file") cpp_units+=("$file") ;;
      *.hpp | *.h) cpp_files+=("$file") ;;
      *.sh) shell_files+=("$file") ;;
      *.py) python_files+=("$file") ;;
      *.js | *.mjs | *.cjs | *.ts) js_files+=("$file") ;;
      package.json | */package.json) js_packages+=("$(dirname "$file")") ;;
      *)
        [[ -x $file ]] || continue
        IFS= read -r first <"$file" || true
        case $first in
          '#!'*python*) python_files+=("$file") ;;
          '#!'*sh) shell_files+=("$file") ;;
        esac
        ;;
    esac
  done <<<"$listing"
}

lint_format() { clang-format-16 --dry-run -Werror "${cpp_files[@]}"; }

lint_layers() { .ci/check-layers-test && .ci/check-layers; }

lint_shell() { shellcheck --external-sources "${shell_files[@]}"; }

lint_python() {
  ((${#python_files[@]})) || return 0
  flake8 --max-line-length 120 "${python_files[@]}" &&
    mypy --strict --scripts-are-modules --cache-dir build/mypy "${python_files[@]}"
}

# Each package has a script named lint, which covers every file in its folder.
lint_javascript() {
  local file folder status=0
  for file in "${js_files[@]}"; do
    folder=$(dirname "$file")
    until [[ -f $folder/package.json || $folder == . ]]; do folder=$(dirname "$folder"); done
    [[ -f $folder/package.json ]] && continue
    echo "$file: no package.json above it, so nothing lints it" >&2
    status=1
  done
  for folder in "${js_packages[@]}"; do
    (cd "$folder" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error && npm run --silent lint) || status=1
  done
  return "$status"
}

lint_cpp() {
  configure release || return
  if ninja -C build -t query tidepool_proto &>/dev/null; then ninja -C build tidepool_proto || return; fi
  # The compile commands are GCC's, with warnings that clang does not know.
  local tidy=(clang-tidy-16 -p build --quiet)
  # Each file's findings are printed in one piece, and a clean file prints nothing.
  # shellcheck disable=SC2016  # The inner shell expands these.
  printf '%s\0' "${cpp_units[@]}" | xargs -0 -n 1 -P "$(nproc)" bash -c \
    'findings=$("$@" 2>&1) || { printf "%s:\n%s\n" "${!#}" "$findings"; exit 1; }' tidy "${tidy[@]}"
}

command_lint() {
  cd "$root" || return
  need git clang-format-16 clang-tidy-16 shellcheck "${build_packages[@]}"
  find_sources
  ((${#python_files[@]} == 0)) || need flake8 mypy
  ((${#js_packages[@]} == 0)) || need_node
  local check failed=()
  for check in format layers shell python javascript cpp; do
    say "checking $check"
    "lint_$check" || failed+=("$check")
  done
  if ((${#failed[@]})); then
    say "failed: ${failed[*]}"
    return 1
  fi
  say "all clean"
}

command_format() {
  cd "$root" || return
  need git clang-format-16
  find_sources
  clang-format-16 -i "${cpp_files[@]}"
}
