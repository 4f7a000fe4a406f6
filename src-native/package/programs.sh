# shellcheck shell=bash
# A package's bin/lib/programs.sh. A package has one build of each program, in lib, and no sources.

# shellcheck disable=SC2034 # for tools.sh: a Java runtime is enough
JAVA_PROGRAM=java

locate() {
  FILE=$ROOT/lib/ringcache-$1
  [[ $2 == native ]] || FILE=$FILE.jar
}

is_current() {
  locate "$1" "$2"
  [[ -f $FILE ]] || die "$FILE is missing. Unpack the package again"
}

is_runtime_chosen() {
  local own=native
  [[ ! -f $ROOT/lib/ringcache-cli.jar ]] || own=jvm
  [[ ${RINGCACHE_RUNTIME:-$own} == "$own" ]] ||
    die_of_usage "RINGCACHE_RUNTIME is '$RINGCACHE_RUNTIME', but this is the $own package. Unset it"
  RINGCACHE_RUNTIME=$own
}
