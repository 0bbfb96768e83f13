#!/usr/bin/env bash
# make_zip.sh BUILD FOLDER: packs a build for Windows with the libraries that it loads, the manual and the licences.
set -euo pipefail
prefix=$BONETRACK_WINDOWS_CACHE/prefix
tools=x86_64-w64-mingw32
name=bonetrack-$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$1/CMakeCache.txt")-windows-x64
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
root=$stage/$name

umask 022
cmake --install "$1" --prefix "$root" >/dev/null
if [[ -f $root/bonetrack-gui.exe ]]; then
  # Qt loads these itself, so no link reveals them.
  for plugin in platforms/qwindows imageformats/qsvg iconengines/qsvgicon; do
    install -D "$prefix/plugins/$plugin.dll" "$root/$plugin.dll"
  done
fi

# A library that is in none of these folders is part of Windows.
folders=("$prefix/bin" "$(dirname "$($tools-g++-posix -print-file-name=libstdc++-6.dll)")" "/usr/$tools/lib")
mapfile -t unread < <(find "$root" -name '*.exe' -o -name '*.dll')
while ((${#unread[@]} > 0)); do
  $tools-strip "${unread[0]}"
  for library in $($tools-objdump -p "${unread[0]}" | sed -n 's/^\tDLL Name: //p'); do
    found=$(find "${folders[@]}" -maxdepth 1 -iname "$library" -print -quit)
    if [[ -n $found && ! -f $root/$library ]]; then
      cp "$found" "$root/$library"
      unread+=("$root/$library")
    fi
  done
  unread=("${unread[@]:1}")
done

cp -r "$prefix/licenses" "$root"
cp /usr/share/doc/gcc-mingw-w64-base/copyright "$root/licenses/gcc-mingw-w64.txt"
cp /usr/share/doc/gcc-12-base/copyright "$root/licenses/gcc-12.txt"
cp /usr/share/doc/mingw-w64-common/copyright "$root/licenses/mingw-w64.txt"
# Debian's notices refer to these texts by their place on a Debian system.
cp -rL /usr/share/common-licenses "$root/licenses"

(cd "$stage" && find "$name" | LC_ALL=C sort | zip -q -9 -X "$name.zip" -@)
mkdir -p "$2"
mv "$stage/$name.zip" "$2/"
echo "Wrote $2/$name.zip"
