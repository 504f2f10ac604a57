# shellcheck shell=bash
# What the scripts share. Sourced, not run.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck disable=SC2034
cache=${XDG_CACHE_HOME:-${HOME:-$root/build}/.cache}/clgauge

export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export CTEST_PARALLEL_LEVEL=${CTEST_PARALLEL_LEVEL:-$(nproc)}

say() { printf '%s: %s\n' "${0##*/}" "$1" >&2; }

# Status 1 is kept for a check that ran and failed.
fail() {
  say "$1"
  exit 2
}

# A script's opening comment is its help.
answer_help() {
  [[ ${1:-} == -h || ${1:-} == --help ]] || return 0
  sed -n '2,/^[^#]/s/^# \?//p' "$0"
  exit
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

missing_packages() {
  local group packages package
  while read -r group packages; do
    [[ -n $group && " $* " == *" $group "* ]] || continue
    for package in $packages; do
      [[ $(dpkg-query --show --showformat=' ${db:Status-Status}' "$package" 2>/dev/null) == \
        *' installed'* ]] || echo "$package"
    done
  done <"$root/third_party/debian_packages.txt"
}

# install_packages GROUP...: fails unless all of them are there afterwards.
install_packages() {
  local missing package available=()
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0
  say "installing ${missing[*]}"
  # One broken source need not be one of ours.
  as_root apt-get update -qq >&2 || true
  for package in "${missing[@]}"; do
    if apt-cache show "$package" &>/dev/null; then available+=("$package"); fi
  done
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-install-recommends --no-remove "${available[@]}" >&2 || true
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} == 0)) || { say "could not install ${missing[*]}" && false; }
}

# Goes on without the packages: they may have come another way, and CMake names what it lacks.
provide_packages() {
  if [[ -z ${CLGAUGE_NO_INSTALL:-} ]] && command -v apt-get >/dev/null; then
    install_packages "$@" || say "going on without them; CLGAUGE_NO_INSTALL=1 skips this attempt"
  fi
  # Else a script that this one calls would try again.
  export CLGAUGE_NO_INSTALL=1
}

# configure FOLDER [cmake flags]
configure() {
  local generator=${CMAKE_GENERATOR:-}
  command -v cmake >/dev/null || fail "cmake is missing; third_party/README.md lists what is needed"
  if [[ -z $generator ]] && command -v ninja >/dev/null; then generator=Ninja; fi
  # As a variable it applies only to a new folder, so one that plain CMake made stays usable.
  CMAKE_GENERATOR=${generator:-Unix Makefiles} cmake -S "$root" -B "$@" >/dev/null
}

# run_tests FOLDER [ctest flags]
run_tests() {
  ctest --output-on-failure --no-tests=error --no-label-summary --test-dir "$@"
}
