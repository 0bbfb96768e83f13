#!/usr/bin/env bash
# Makes a synthetic limb in build/demo, with one camera half a frame late, and tracks it with no starting pose.
# Where there is a display, shows it.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/build.sh default programs

project=build/demo/trial.bonetrack
set -x
build/bin/bonetrack synth --limb --joint radius,carpal --late 0.5 -o build/demo
build/bin/bonetrack track $project -o $project --truth build/demo/truth.tra
set +x

window=(build/bin/bonetrack-gui "$project")
if [[ ! -x ${window[0]} ]]; then
  echo "This build has no window." >&2
elif [[ -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]; then
  # The demo has done its job even if the display turns out to be of no use.
  "${window[@]}" || echo "The window could not be shown." >&2
else
  echo "There is no display. On a desktop, this shows the result: ${window[*]}" >&2
fi
