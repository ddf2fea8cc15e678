# shellcheck shell=bash
# The lint and format commands of ./dev, which sources this file for them.
# shellcheck disable=SC2154  # root and the lists of packages are set by ./dev.

cpp_files=() cpp_units=() shell_files=() python_files=() js_files=() js_packages=()

# Sorts the files that git tracks, or would, by language. Scripts are known by their first line.
find_sources() {
  local listing file first
  listing=$(git -c core.quotePath=false ls-files --cached --others --exclude-standard --deduplicate)
  while IFS= read -r file; do
    [[ -f $file ]] || continue
    case $file in
      # These need Godot's header, so ./dev godot runs clang-tidy on them.
      client/bindings/godot/*.cpp) cpp_files+=("$file") ;;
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

# The libraries are linked into one program, where the linker would mix up the members of two classes of one name.
lint_names() {
  local twice
  twice=$(git grep -hoP --untracked '^(class|struct) (alignas\(.*\) )?\K\w+(?=( final)?( :| \{))' -- \
    {common,client,server,gameplay}/'*.hpp' | sort | uniq -d)
  [[ -z $twice ]] && return
  echo "two headers define: $twice" >&2
  return 1
}

lint_links() { tests/docs/check-links; }

lint_shell() { shellcheck --external-sources "${shell_files[@]}"; }

lint_python() {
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
    (cd "$folder" && npm_install && npm run --silent lint) || status=1
  done
  return "$status"
}

lint_cpp() {
  find_enet
  # A build of its own, in which each source has a compile command.
  cmake --preset release -B build/lint -DCMAKE_UNITY_BUILD=OFF -DTIDEPOOL_BUILD_VIEW=ON \
    -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON \
    -DCMAKE_PROJECT_tidepool_INCLUDE="$root/.ci/tidy_scope.cmake" --log-level=WARNING >/dev/null || return
  ninja -C build/lint tidepool_proto tidy_scope || return
  .ci/tidy build/lint "${cpp_units[@]}"
}

# Keeps in cpp_units only those under the given absolute paths.
choose_units() {
  local path unit found chosen=()
  for path in "$@"; do
    found=false
    for unit in "${cpp_units[@]}"; do
      [[ $root/$unit/ == "$path"/* ]] || continue
      chosen+=("$unit")
      found=true
    done
    $found || bad_usage "there is no source at or under $path; a header is checked with the sources that include it"
  done
  cpp_units=("${chosen[@]}")
}

command_lint() {
  local path paths=()
  for path in "$@"; do paths+=("$(realpath -m -- "$path")"); done
  cd "$root" || return
  need git clang-format-16 clang-tidy-16 libclang-16-dev llvm-16-dev shellcheck python3 flake8 mypy \
    "${build_packages[@]}" "${view_packages[@]}" "${test_packages[@]}"
  find_sources
  (($# == 0)) || choose_units "${paths[@]}"
  ((${#js_packages[@]} == 0)) || need_node
  local check failed=()
  for check in format layers names links shell python javascript cpp; do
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
