#!/usr/bin/env bash
# dependencies.sh FOLDER [NAME...]: builds the libraries of recipes.sh for Windows, or those named, into FOLDER/prefix.
# One is built again when its recipe or the toolchain has changed.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
mkdir -p "$1"
cache=$(realpath "$1")
shift
prefix=$cache/prefix
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export CMAKE_BUILD_PARALLEL_LEVEL=$jobs PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig

# shellcheck source=packaging/windows/sources.sh
source "$here/sources.sh"
# shellcheck source=packaging/windows/recipes.sh
source "$here/recipes.sh"

# from_source RELEASE PACKAGE: unpacks it, enters it, and keeps its licence and its version for the zip.
from_source() {
  list_sources "$cache/apt/$1" "$1"
  unpack_source "$cache/apt/$1" "$2" "$work/$2"
  cd "$work/$2"
  keep_licence "$2" "$(dpkg-parsechangelog -SVersion)" debian/copyright
}

# keep_licence SOURCE_PACKAGE VERSION FILE
keep_licence() {
  { echo "From Debian's source package $1, version $2." && echo && cat "$3"; } >"$prefix/licenses/$1.txt"
}

# One build at a time, since checkouts share the folder.
exec {lock}>"$cache/lock"
flock "$lock"
mkdir -p "$prefix"/{bin,include,lib/pkgconfig,licenses} "$cache"/{built,logs}
cmp -s "$here/toolchain.cmake" "$prefix/toolchain.cmake" || cp "$here/toolchain.cmake" "$prefix"

(($# > 0)) || set -- "${libraries[@]}"
for name in "$@"; do
  recipe=$({ declare -f "build_$name" with_cmake with_configure static_library qt_module && grep -v '^#' "$here/toolchain.cmake"; } | sha256sum)
  if [[ -f $cache/built/$name && $(<"$cache/built/$name") == "$recipe" ]]; then continue; fi
  echo "Building $name for Windows" >&2
  work=$cache/work/$name
  log=$cache/logs/$name.log
  rm -rf "$work" "$cache/built/$name"
  mkdir -p "$work"
  trap 'tail -n 30 "$log" >&2; echo "$name could not be built; see $log" >&2' EXIT
  ("build_$name") >"$log" 2>&1
  trap - EXIT
  echo "$recipe" >"$cache/built/$name"
  rm -rf "$work"
done
