#!/usr/bin/env bash
# windows.sh package|test [CMAKE ARGUMENT...]: cross-builds the zip for Windows, and may test it under Wine.
set -euo pipefail
cd "$(dirname "$0")/.."
task=$1
shift

export BONETRACK_WINDOWS_CACHE=${BONETRACK_WINDOWS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/bonetrack-windows}
scripts/install_packages.sh build windows
packaging/windows/dependencies.sh "$BONETRACK_WINDOWS_CACHE"
scripts/build.sh windows programs "$@"
packaging/windows/make_zip.sh build-windows build/packages
[[ $task == test ]] || exit 0

scripts/install_packages.sh test wine
tests/interop/setup.sh .cache/interop-tools
scripts/build.sh default bonetrack
scripts/build.sh windows all
exec tests/windows/with_wine.sh tests/windows/run.sh
