#!/usr/bin/env bash
# The flags of bonetrack-gui.
set -euxo pipefail

bonetrack-gui --version | grep -Eq '^bonetrack-gui [0-9]+\.[0-9]+\.[0-9]+'
bonetrack-gui --help | grep -c -e --screenshot
xvfb-run --auto-servernum bonetrack-gui trial/trial.cfg --poses trial/truth.tra --size 1200x800 \
  --screenshot layouts/window.png
code=0
bonetrack-gui --no-such-flag || code=$?
((code == 2))
