# shellcheck shell=bash
# What every script needs. All scripts keep to bash 3.2 and to options that BSD tools have.
# Sourcing a file of this folder starts no program but a subshell: it is on a worker's way to ready.

ROOT=$(CDPATH='' cd -P -- "${BASH_SOURCE[0]%/*}/../.." && pwd)
export RINGCACHE_HOME=$ROOT

# Java takes the encoding of file names from the locale: a JVM when it starts, and a native image
# when it is built. The user's own locale may not be installed, which silently means ASCII.
case $OSTYPE in
  darwin*) export LC_ALL=en_US.UTF-8 ;;
  *) export LC_ALL=C.UTF-8 ;;
esac

say() { printf 'ringcache: %s\n' "$*" >&2; }

die() {
  say "$@"
  exit 1
}

die_of_usage() {
  say "$@"
  exit 2
}

have() { command -v "$1" >/dev/null 2>&1; }

# locked FILE COMMAND...: runs the command in a subshell that holds the lock on FILE.
# The kernel releases the lock however its holder ends, so none is ever stale.
locked() {
  local file=$1 wait_seconds=3600
  shift
  { mkdir -p "${file%/*}" && : >>"$file"; } 2>/dev/null || die "cannot write to ${file%/*}"
  (
    if have flock; then
      flock -w "$wait_seconds" 9
    else
      perl -e 'alarm shift; open(my $lock, ">>&=", 9) or exit 1; flock($lock, 2) or exit 1' "$wait_seconds"
    fi || die "gave up waiting for the process that holds $file"
    "$@"
  ) 9>>"$file"
}
