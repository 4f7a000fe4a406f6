#!/usr/bin/env bash
# Usage: container.sh ROOT UID FOLDER [ro|rw SOURCE TARGET]... -- [NAME=VALUE]... -- COMMAND...
# Becomes the command, as that user, with ROOT as its read-only root. Run it under `unshare --mount`.
set -euo pipefail
root=$1 user=$2 folder=$3
shift 3

mount --bind "$root" "$root"
mkdir -p "$root"/{proc,dev,sys}
mount --rbind /proc "$root/proc"
mount --rbind /dev "$root/dev"
mount --rbind /sys "$root/sys"
while [[ $1 != -- ]]; do
  target=$root$3
  if [[ -d $2 ]]; then
    mkdir -p "$target"
  elif [[ ! -e $target ]]; then
    install -D /dev/null "$target"
  fi
  mount --bind -o "$1" "$2" "$target"
  shift 3
done
mount -o remount,bind,ro "$root"

shift
environment=()
while [[ $1 != -- ]]; do
  environment+=("$1")
  shift
done
shift
exec env -i "${environment[@]}" "$(command -v unshare)" --root="$root" --wd="$folder" \
  --setgid="$user" --setuid="$user" -- "$@"
