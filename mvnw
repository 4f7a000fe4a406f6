#!/usr/bin/env bash
# Runs the Maven that .mvn/maven.properties pins, on a JDK that is new enough.
# It is fetched once: by the machine's own Maven, which knows the mirrors, or else from Apache.
set -euo pipefail
# shellcheck source=bin/lib/base.sh
. "$(dirname "$0")/bin/lib/base.sh"
. "$ROOT/bin/lib/tools.sh"

pinned() { sed -n "s/^$1=//p" "$ROOT/.mvn/maven.properties"; }
coordinates=$(pinned coordinates)
IFS=: read -r _ artifact version _ <<<"$coordinates"
maven=$DOWNLOADS/$artifact-$version
archive=$artifact-$version-bin.tar.gz

download() {
  local url=${MVNW_DOWNLOAD_SITE:-https://archive.apache.org/dist}/maven/maven-${version%%.*}/$version/binaries/$archive
  if have mvn; then
    mvn --batch-mode org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy \
      -Dartifact="$coordinates" -DoutputDirectory="$PWD" >"$maven.log" 2>&1 ||
      die "the machine's Maven could not fetch $coordinates; see $maven.log"
  elif have curl; then
    curl --fail --silent --show-error --location --connect-timeout 20 --max-time 900 --output "$archive" "$url"
  else
    wget --quiet --timeout=20 --tries=2 --output-document="$archive" "$url"
  fi || die "could not download $url. Run: $(install_command maven maven maven)"
}

sha512() {
  if have sha512sum; then sha512sum; else shasum -a 512; fi | cut -d ' ' -f 1
}

fetch() {
  [[ ! -d $maven ]] || return 0
  say "fetching Maven $version into $maven"
  rm -rf "$maven.partial"
  mkdir "$maven.partial"
  cd "$maven.partial"
  trap 'rm -rf "$maven.partial"' EXIT
  download
  [[ $(sha512 <"$archive") == "$(pinned sha512)" ]] ||
    die "the downloaded $archive does not have the checksum in .mvn/maven.properties, so it was not run"
  tar -xzf "$archive"
  mv "$artifact-$version" "$maven"
}

find_jdk
[[ -d $maven ]] || locked "$maven.lock" fetch >&2 </dev/null
exec "$maven/bin/mvn" "$@"
