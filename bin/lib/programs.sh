# shellcheck shell=bash
# Builds the three programs (cli, worker, coordinator), and tells whether a build is current.
#
# Each build is one file in target/bin, put there by a rename, so that a running process keeps the
# build that it started with. The file carries the time at which its build began.

# shellcheck disable=SC2034 # for the scripts that source this file
ALL_PROGRAMS=(cli worker coordinator)

# Sets MODULE, the program's Maven module, and FILE, its build for the runtime (native or jvm).
locate() {
  local program=$1 runtime=$2
  MODULE=$program-service
  [[ $program != cli ]] || MODULE=cli
  [[ $program != operator ]] || MODULE=k8s
  FILE=$ROOT/target/bin/ringcache-$program
  [[ $runtime == native ]] || FILE=$FILE.jar
}

# is_current PROGRAM RUNTIME. Folders are compared too, as their times show deleted files.
is_current() {
  locate "$1" "$2"
  [[ -f $FILE ]] || return 1
  local module modules=(ring-lib cache-client cluster-admin src-native "$MODULE") sources=("$ROOT/pom.xml")
  [[ $1 == cli ]] || modules+=(service-runtime)
  for module in "${modules[@]}"; do
    sources+=("$ROOT/$module/pom.xml" "$ROOT/$module/src/main")
  done
  [[ -z $(find "${sources[@]}" -newer "$FILE" -print 2>/dev/null) ]]
}

# Succeeds if RINGCACHE_RUNTIME names a runtime, and fails if it is empty.
is_runtime_chosen() {
  case ${RINGCACHE_RUNTIME:-} in
    native | jvm) return 0 ;;
    '') return 1 ;;
    *) die_of_usage "RINGCACHE_RUNTIME is '$RINGCACHE_RUNTIME'; set it to native or jvm, or unset it" ;;
  esac
}

# Maven's runs in one checkout must not overlap, as they share the target folders.
with_build_lock() { locked "$ROOT/target/build.lock" "$@"; }

# package RUNTIME 'PROGRAM...' MAVEN_ARGUMENT...: the caller holds the build lock.
package() {
  local runtime=$1 programs=$2 program projects='' began=$ROOT/target/build.began built
  shift 2
  for program in $programs; do
    locate "$program" "$runtime"
    projects=${projects:+$projects,}$MODULE
    rm -f "$ROOT/$MODULE/target/"*-runner{,.jar}
  done
  mkdir -p "$ROOT/target/bin" && touch "$began" || return
  (cd "$ROOT" && ./mvnw --batch-mode --no-transfer-progress --projects "$projects" --also-make \
    -Dmaven.test.skip "$@" package </dev/null) || return
  for program in $programs; do
    locate "$program" "$runtime"
    built=("$ROOT/$MODULE/target/"*-runner)
    [[ $runtime == native ]] || built=("$ROOT/$MODULE/target/"*-runner.jar)
    touch -r "$began" "${built[0]}" && mv -f "${built[0]}" "$FILE" || return
  done
}

# build_jars PROGRAM...: brings their JVM builds up to date. Standard output stays the command's own.
build_jars() {
  find_jdk
  with_build_lock package_stale_jars "$@"
}

package_stale_jars() {
  local program stale='' log=$ROOT/target/build.log
  for program in "$@"; do
    is_current "$program" jvm || stale=${stale:+$stale }$program
  done
  [[ -n $stale ]] || return 0
  say "building ${stale// /, } for the JVM; the first build takes a few minutes (log: $log)"
  if ! package jvm "$stale" -Dquarkus.package.jar.type=uber-jar -Dquarkus.package.jar.compress=false >"$log" 2>&1; then
    grep -E -m 5 '^(\[ERROR\] .|ringcache: )' "$log" >&2
    die "the build failed; see $log"
  fi
}
