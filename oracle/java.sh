# Runs Hadoop 3.4.1 on Java 25. Sourced by run and serve.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/hadoop-oracle
adapter=$(dirname "${BASH_SOURCE[0]}")/CurrentSubject.java

# Prints the class path that a pom.xml names.
class_path() {
  local folder=$cache/jars-$(cat "$1" "$adapter" | sha256sum | cut -c1-16)
  if [[ ! -e $folder/ready ]]; then
    mkdir -p "$folder"
    mvn -q -B -f "$1" dependency:build-classpath -Dmdep.outputFile="$folder/classpath" >&2 || return
    java -cp "$(cat "$folder/classpath")" "$adapter" "$folder/classes" >&2 || return
    touch "$folder/ready"
  fi
  echo "$folder/classes:$(cat "$folder/classpath")"
}

# Without the warnings about what Hadoop's libraries do. Those about time zones have no switch.
exec_java() {
  exec java --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow "$@" \
    2> >(grep --line-buffered -v '^WARNING: Use of the three-letter time zone' >&2)
}
