#!/usr/bin/env bash
# Builds the variant with every option off, installs it, and tracks a small synthetic trial with it.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/build.sh minimal bonetrack

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cmake --install build-minimal --prefix "$folder" >/dev/null
cd "$folder"
if ldd bin/bonetrack | grep -E 'OpenCL|gomp|cuda|assimp|vtk|cairo|Qt|libav'; then
  echo "The minimal build links the libraries above, and must not." >&2
  exit 1
fi
bin/bonetrack synth -o trial --frames 4 --size 440
bin/bonetrack track trial/trial.cfg --start trial/start.tra -o out.tra --truth trial/truth.tra
bin/bonetrack report trial/trial.cfg --poses out.tra -o report.html
bin/bonetrack contact trial/trial.cfg --poses out.tra -o contact.svg

# Each bone's translation, in every frame, must be within 2 mm of the truth. It is that of the volume's corner,
# which a small turn moves more than it does the centre.
paste -d, out.tra trial/truth.tra | awk -F, '
  { for (field = 4; field <= NF / 2; field += 4) if ($field ~ /[Nn]/ || ($field - $(field + NF / 2)) ^ 2 > 4) ++wrong }
  END { if (NR != 4 || wrong) { print "The minimal build did not track the trial." > "/dev/stderr"; exit 1 } }'
