#!/usr/bin/env bash
# with_wine.sh COMMAND...: runs it with a new Wine of its own, on a display of its own.
set -euo pipefail
if [[ -z ${BONETRACK_WINE_DISPLAY:-} ]]; then
  BONETRACK_WINE_DISPLAY=1 exec xvfb-run --auto-servernum --server-args="-screen 0 2880x1620x24" "$0" "$@"
fi

WINEPREFIX=$(mktemp -d)
# Wine takes the host's file names in the encoding of the locale. Mono and Gecko, which it would fetch, are not needed.
export WINEPREFIX WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe=" LC_ALL=C.UTF-8
trap 'wineserver --kill; wineserver --wait; rm -rf "$WINEPREFIX"' EXIT
wineserver --persistent
wine wineboot --init >/dev/null 2>&1
wine winecfg -v win10
"$@"
