#!/usr/bin/env bash
# Runs Saltload from a checkout: on the cluster in HBASE_CONF_DIR, or else on an embedded HBase.
# SALTLOAD_HOME holds the embedded data; SALTLOAD_OPTS adds JVM options, such as -Xmx2g,
# and SALTLOAD_CLASSPATH adds jars to the embedded HBase and the benchmark.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
jar=$root/target/saltload.jar
platform=$root/target/platform.classpath
home=${SALTLOAD_HOME:-$root/.saltload}
[[ $home == /* ]] || home=$PWD/$home
java=${JAVA_HOME:+$JAVA_HOME/bin/}java

is_stale() {
  [[ ! -f $jar || ! -f $platform || -n $(find "$root/pom.xml" "$root/src/main" "$root/src/bench" -newer "$jar" -print -quit) ]]
}

build() {
  # Commands that start together build once.
  if command -v flock >/dev/null; then flock 9; fi
  is_stale || return 0
  echo "Building target/saltload.jar" >&2
  if ! (cd "$root" && mvn -B -Dquick -Dmaven.test.skip=true package) >"$root/target/build.log" 2>&1; then
    tail -n 30 "$root/target/build.log" >&2
    echo "The build failed; it needs JDK 17 and Maven 3.8 or later. See target/build.log" >&2
    return 1
  fi
}

if is_stale; then
  mkdir -p "$root/target"
  build 9>"$root/target/build.lock"
fi

if (($# == 0)); then
  cd "$root"
  set -- load --job jobs/example.properties --input "file://$root/jobs/example.csv"
fi

# Java reads arguments and file names in the locale's encoding, which under cron is ASCII.
[[ $(locale charmap 2>/dev/null) == UTF-8 ]] || export LC_ALL=C.UTF-8

options=("@$root/conf/jvm.options" -XX:+UseParallelGC "-Dsaltload.home=$home" "-Dsaltload.log=$home/saltload.log"
  "-Dlog4j.configuration=file:$root/conf/log4j.properties")
if [[ -t 2 ]]; then options+=(-Dsaltload.terminal=true); else options+=(-Dsaltload.terminal=false); fi
read -r -a extra <<<"${SALTLOAD_OPTS:-}"
options+=(${extra[@]+"${extra[@]}"})
classpath=$root/target/classes:$(<"$platform")${SALTLOAD_CLASSPATH:+:$SALTLOAD_CLASSPATH}

if [[ $1 == bench ]]; then
  exec "$java" "${options[@]}" -cp "$root/target/bench-classes:$classpath" io.saltload.bench.Bench "${@:2}"
elif [[ $1 == local || -z ${HBASE_CONF_DIR:-} ]]; then
  exec "$java" "${options[@]}" -cp "$classpath" io.saltload.local.Launcher "$@"
elif command -v hadoop >/dev/null && command -v hbase >/dev/null; then
  HADOOP_CLASSPATH=$HBASE_CONF_DIR:$(hbase mapredcp)${HADOOP_CLASSPATH:+:$HADOOP_CLASSPATH} exec hadoop jar "$jar" "$@"
else
  # What hadoop jar does, with the Hadoop and HBase jars that Maven fetched.
  exec "$java" "${options[@]}" -cp "$HBASE_CONF_DIR:${HADOOP_CONF_DIR:-$HBASE_CONF_DIR}:$(<"$platform")" \
    org.apache.hadoop.util.RunJar "$jar" "$@"
fi
