# shellcheck shell=bash
# What the scripts of src-native share. Source base.sh and programs.sh first.

VERSION=$(sed -n 's|^  <version>\(.*\)</version>$|\1|p' "$ROOT/pom.xml")
DIST=${RINGCACHE_DIST:-$ROOT/target/dist}

# The CPU that the binaries are built for. The default targets lack the AES instructions, without
# which TLS is tens of times slower.
native_march() {
  case ${RINGCACHE_NATIVE_MARCH:+chosen}$(uname -m) in
    chosen*) echo "$RINGCACHE_NATIVE_MARCH" ;;
    aarch64 | arm64) echo armv8.1-a+aes ;;
    x86_64) echo haswell ;;
    *) echo compatibility ;;
  esac
}

# Sets WORK to a folder that is removed at the exit, and DIST to an absolute path.
begin_package() {
  umask 022
  mkdir -p "$DIST" || die "cannot write to $DIST. Set RINGCACHE_DIST to another folder"
  DIST=$(cd "$DIST" && pwd)
  WORK=$(mktemp -d "$DIST/work.XXXXXX")
  trap 'rm -rf "$WORK"' EXIT
}

# copy_program PROGRAM RUNTIME FOLDER
copy_program() {
  is_current "$1" "$2" || die "the $2 $1 is not built, or is older than its sources. Run: src-native/build $1"
  mkdir -p "$3"
  cp "$FILE" "$3"
  chmod a+rX "$3/${FILE##*/}"
}

# stage RUNTIME FOLDER: the launcher and the three programs, as the tarballs and the image have them.
stage() {
  local runtime=$1 home=$2 program
  [[ $runtime == native ]] || build_jars "${ALL_PROGRAMS[@]}"
  for program in "${ALL_PROGRAMS[@]}"; do
    copy_program "$program" "$runtime" "$home/lib"
  done
  mkdir -p "$home/conf" "$home/bin"
  cp -R "$ROOT/bin/"{ringcache,lib} "$home/bin"
  cp "$ROOT/src-native/package/programs.sh" "$home/bin/lib"
  ln -s ringcache "$home/bin/alluxio"
  cp "$ROOT/conf/"*.template "$home/conf"
  cp "$ROOT/LICENSE" "$home"
  echo "$VERSION" >"$home/VERSION"
  chmod -R a+rX "$home"
}

find_umoci() {
  find_program umoci umoci || die "found no umoci. Run: $(install_command umoci umoci umoci)"
}
