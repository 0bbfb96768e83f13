#!/usr/bin/env bash
# The checks of ./run test --windows, inside with_wine.sh. Every one runs, even after one has failed.
set -uo pipefail
cd "$(dirname "$0")/../.." || exit
python=.cache/interop-tools/bin/python
export BONETRACK=$PWD/build/bin/bonetrack BONETRACK_DATA=${BONETRACK_DATA:-$PWD/../shared/data}
export BONETRACK_SHOTS=$PWD/build-windows/screenshots
mkdir -p "$BONETRACK_SHOTS"

unpacked="$WINEPREFIX/drive_c/Lab tools"
unzip -q "build/packages/bonetrack-$("$BONETRACK" --version | cut -d' ' -f2)-windows-x64.zip" -d "$unpacked" || exit
BONETRACK_WINDOWS=$(echo "$unpacked"/*)
export BONETRACK_WINDOWS

failed=0
PYTHONPATH=tests/interop $python -B -m pytest -q -rs -p no:cacheprovider tests/windows || failed=1
# The case left out sets TMPDIR, in which Wine would start a second server.
BONETRACK=$PWD/tests/windows/bonetrack SANITIZED=0 $python -B -m pytest -q -rs -p no:cacheprovider -k 'not leave_no_copy' \
  tests/interop/test_{volumes,other_volumes,dicom_volumes,surfaces_of_volumes,recordings,xray_dicom}.py || failed=1
$python -B bench/windows.py "$BONETRACK" "$BONETRACK_WINDOWS/bonetrack.exe" --data "$BONETRACK_DATA/wrist" || failed=1
# Only the test programs get a path to the libraries; the zip has had to find its own.
WINEPATH="$BONETRACK_WINDOWS_CACHE/prefix/bin;$BONETRACK_WINDOWS" QT_PLUGIN_PATH=$BONETRACK_WINDOWS_CACHE/prefix/plugins \
  BONETRACK_SHOTS=Z:$BONETRACK_SHOTS ctest --preset windows || failed=1
echo "The window's pictures are in $BONETRACK_SHOTS"
exit $failed
