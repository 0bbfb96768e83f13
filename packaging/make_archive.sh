#!/usr/bin/env bash
# make_archive.sh BUILD FOLDER: packs the command line of a build, with the libraries that it links, so that it
# runs from any folder. The C and C++ runtimes stay the system's, since GPU drivers are built against those.
set -euo pipefail
program=$1/bin/bonetrack
name=bonetrack-$("$program" --version | cut -d' ' -f2)-linux-$(uname -m)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
root=$stage/$name

umask 022
mkdir -p "$2" "$root"/{bin,lib,share/man/man1,share/licenses}
install -s "$program" "$root/bin"
"$program" --manual >"$root/share/man/man1/bonetrack.1"
install -D -m 644 "$(dirname "$0")/completion.sh" "$root/share/bash-completion/completions/bonetrack"
install -m 644 "$(dirname "$0")/../LICENSE" "$root/share/licenses/bonetrack"

libraries=$(ldd "$program" | grep -F ' => ' | grep -vE '^\s*lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so')
while read -r library _ path _; do
  install -m 644 "$path" "$root/lib/$library"
  if package=$(dpkg-query --search "*/$library" 2>/dev/null); then
    install -m 644 "/usr/share/doc/${package%%:*}/copyright" "$root/share/licenses/${package%%:*}"
  else
    echo "The licence of $library is not known; add it before you pass the archive on." >&2
  fi
done <<<"$libraries"
# These are headers, and are compiled in.
for package in libcli11-dev libeigen3-dev libvigraimpex-dev nlohmann-json3-dev; do
  if [[ -f /usr/share/doc/$package/copyright ]]; then
    install -m 644 "/usr/share/doc/$package/copyright" "$root/share/licenses/$package"
  fi
done

# Each file has its own RUNPATH. An RPATH would also be searched for the needs of drivers that are loaded later.
for file in "$root"/bin/* "$root"/lib/*; do patchelf --set-rpath "\$ORIGIN/../lib" "$file"; done
tar -C "$stage" --owner=0 --group=0 --sort=name -czf "$stage/$name.tar.gz" "$name"
mv "$stage/$name.tar.gz" "$2/"
echo "Wrote $2/$name.tar.gz"
