#!/usr/bin/env bash
# Makes the pictures of docs/window.md and docs/subjects.md, by running whole synthetic jobs in the real window.
# The test fails if one of them shows a temporary path.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/install_packages.sh test
scripts/build.sh default window_tests

shots=$(mktemp -d)
trap 'rm -rf "$shots"' EXIT
BONETRACK_SHOTS=$shots QT_QPA_PLATFORM=xcb xvfb-run --auto-servernum --server-args="-screen 0 1920x1080x24" \
  build/bin/window_tests --gtest_filter=WholeJob.SlowlyOnASyntheticWristWithNoStart:ManyBones.*:SubjectJob.FromBones*
mkdir -p docs/images
for step in tracked new-bone suspect composite joints; do
  cp "$shots/synthetic-$step.png" "docs/images/window-$step.png"
done
cp "$shots/paw-review.png" docs/images/window-many-bones.png
for step in pairing review; do
  cp "$shots/subject-$step-1366.png" "docs/images/subject-$step.png"
done
