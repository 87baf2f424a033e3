#!/bin/sh
# Runs the Maven release named in .mvn/wrapper/maven-wrapper.properties, downloading it once.
# MVNW_REPOURL names a mirror to download it from.
set -eu

wrapper=$(dirname "$0")/.mvn/wrapper
property() { sed -n "s/^$1=//p" "$wrapper/maven-wrapper.properties"; }

url=$(property distributionUrl)
[ -z "${MVNW_REPOURL:-}" ] || url=$MVNW_REPOURL/org/apache/maven/${url#*/org/apache/maven/}
release=$(basename "$url" -bin.tar.gz)
releases=${MAVEN_USER_HOME:-$HOME/.m2}/wrapper/dists

if [ ! -x "$releases/$release/bin/mvn" ]; then
  echo "mvnw: downloading $release" >&2
  mkdir -p "$releases"
  scratch=$(mktemp -d "$releases/download.XXXXXX")
  trap 'rm -rf "$scratch"' EXIT
  "${JAVA_HOME:+$JAVA_HOME/bin/}java" "$wrapper/Download.java" \
    "$url" "$scratch/maven.tar.gz" "$(property distributionSha256Sum)"
  tar -xzf "$scratch/maven.tar.gz" -C "$scratch"
  # Another build may have finished the same download first.
  mv "$scratch/$release" "$releases/" 2>/dev/null || [ -x "$releases/$release/bin/mvn" ]
  rm -rf "$scratch"
fi

exec "$releases/$release/bin/mvn" "$@"
