# shellcheck shell=bash
# Debian's source packages, through an apt state of our own, so that the system's needs no deb-src lines.

# apt_in FOLDER PROGRAM ARGUMENT...
apt_in() {
  "$2" -o "Dir::Etc::SourceList=$1/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$1/lists" \
    -o "Dir::Cache=$1/cache" -o "APT::Sandbox::User=$(id -un)" "${@:3}"
}

# list_sources FOLDER RELEASE: of that release and its security updates, from the mirrors that the system uses.
list_sources() {
  [[ ! -f $1/ready ]] || return 0
  mkdir -p "$1"/{lists/partial,cache,downloads}
  # shellcheck disable=SC2016 # These are apt's variables.
  apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Component: main' |
    sed -nE "s/ bookworm(-security)? main$/ $2\1 main/p" | sort -u >"$1/sources.list"
  if [[ ! -s $1/sources.list ]]; then
    echo "The Windows build needs Debian 12, and apt knows no mirror of it." >&2
    return 1
  fi
  apt_in "$1" apt-get -qq --error-on=any update
  touch "$1/ready"
}

# unpack_source STATE PACKAGE FOLDER: the newest version that the mirror has whole, with Debian's patches.
unpack_source() {
  local version
  for version in $(apt_in "$1" apt-cache showsrc --only-source "$2" | sed -n 's/^Version: //p' | sort -ruV); do
    if (cd "$1/downloads" && apt_in "$1" apt-get -qq source --only-source --download-only "$2=$version"); then
      # apt has checked the files against the archive's signature.
      dpkg-source --no-check --no-copy --extract "$1/downloads/$2_${version#*:}.dsc" "$3"
      return
    fi
  done
  echo "The source of $2 cannot be downloaded. If apt's lists are old, delete $1 and try again." >&2
  return 1
}
