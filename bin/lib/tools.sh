# shellcheck shell=bash
# Finds the programs that the project needs, and fetches them where that takes no root.

OLDEST_JAVA=21
JAVA_PROGRAM=javac # a package builds nothing, and sets this to java
DOWNLOADS=${XDG_CACHE_HOME:-${HOME:-$ROOT/target}/.cache}/ringcache

# install_command APT DNF BREW: prints the command that installs a package on this system.
install_command() {
  if have apt-get; then
    echo "sudo apt-get install $1"
  elif have dnf; then
    echo "sudo dnf install $2"
  else
    echo "brew install $3"
  fi
}

# Succeeds if the folder holds a JDK that is new enough, and leaves its version in JAVA_MAJOR.
is_usable_jdk() {
  local line pattern='^JAVA_VERSION="([0-9]+)'
  [[ -x $1/bin/$JAVA_PROGRAM && -r $1/release ]] || return 1
  while read -r line; do
    if [[ $line =~ $pattern ]]; then
      JAVA_MAJOR=${BASH_REMATCH[1]}
      ((JAVA_MAJOR >= OLDEST_JAVA))
      return
    fi
  done <"$1/release"
  return 1
}

# Exports JAVA_HOME. The default java may be too old, so the usual places are searched as well.
find_jdk() {
  local home
  if [[ -n ${JAVA_HOME:-} ]] && is_usable_jdk "$JAVA_HOME"; then
    return
  fi
  for home in "$(jdk_on_path)" /usr/lib/jvm/* /Library/Java/JavaVirtualMachines/*/Contents/Home \
    {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${HOME:-}"/{.sdkman/candidates/java,.jdks}/* "${GRAALVM_HOME:-}"; do
    if [[ -n $home ]] && is_usable_jdk "$home"; then
      export JAVA_HOME=$home
      return
    fi
  done
  die "found no JDK $OLDEST_JAVA or later. Set JAVA_HOME to one, or run:" \
    "$(install_command "openjdk-$OLDEST_JAVA-jdk-headless" "java-$OLDEST_JAVA-openjdk-devel" "openjdk@$OLDEST_JAVA")"
}

jdk_on_path() {
  local found
  found=$(command -v "$JAVA_PROGRAM") && found=$(readlink -f "$found" 2>/dev/null) && echo "${found%/bin/*}"
}

# find_program NAME DEBIAN_PACKAGE: prints the program's path, or fails if it cannot be had.
find_program() {
  local unpacked=$DOWNLOADS/$2
  command -v "$1" && return
  if [[ ! -d $unpacked ]] && have apt-get; then
    locked "$unpacked.lock" unpack_debian_package "$2" "$unpacked" >&2
  fi
  [[ -x $unpacked/usr/bin/$1 ]] && echo "$unpacked/usr/bin/$1"
}

unpack_debian_package() {
  local package=$1 destination=$2 work=$2.partial log=$2.log
  local apt=(apt-get -o "APT::Sandbox::User=$(id -un)" -o Acquire::http::Timeout=20)
  local private_lists=(-o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache")
  [[ ! -d $destination ]] || return 0
  say "fetching $package from the system's packages into $destination"
  rm -rf "$work"
  mkdir -p "$work/lists/partial" "$work/cache" && cd "$work" || return
  # The system's package lists may be missing or out of date, and only root can refresh them.
  if {
    "${apt[@]}" download "$package" ||
      { "${apt[@]}" "${private_lists[@]}" update; "${apt[@]}" "${private_lists[@]}" download "$package"; }
  } >"$log" 2>&1 && dpkg-deb -x ./*.deb files; then
    mv files "$destination"
  else
    say "could not fetch $package; see $log"
  fi
  rm -rf "$work"
}

find_etcd() {
  find_program etcd etcd-server || die "found no etcd. Run: $(install_command etcd-server etcd etcd)"
}
