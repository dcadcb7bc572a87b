#!/bin/sh
# two-file.sh FOLDER: writes the library there as rt-timing.c and rt-timing.h.
set -eu
out=${1:?usage: two-file.sh FOLDER}
top=$(cd "$(dirname "$0")/.." && pwd)
version=$(sed -n 's/^AC_INIT([^,]*, *\[\([^]]*\)\].*/\1/p' "$top/configure.ac")

# This alone says what the minimal build has: configure --enable-minimal compiles the joined file
# too. It need not list a file that nothing there calls, since the compiler drops those.
is_in_minimal() {
    case $1 in
    report/report.c | report/table.c | report/tree.c | report/json.c) ;;
    report/details.c | report/escape.c | report/figures.c | report/notes.c) ;;
    report/number.c | report/outline.c | report/sink.c | report/words.c) ;;
    report/* | output/* | backend/* | probe/dispatch.c | probe/timeline.c) false ;;
    platform/*-output.c | platform/*-modules.c) false ;;
    probe/parts.c | probe/ring.c | probe/split.c | probe/watch.c) false ;;
    collect/ring-events.c | collect/runs.c | collect/spans.c) false ;;
    snapshot/history.c | snapshot/worst-runs.c) false ;;
    esac
}

# The profilers' back ends are left out, since each needs its maker's header.
sources() {
    find . -name '*.c' ! -path './backend/*' ! -name page-text.c ! -name minimal.c |
        sed 's|^\./||' | LC_ALL=C sort
    echo backend/builtin.c
}

# A header is copied only once, so what both builds have comes first.
parts() {
    for file in $(sources); do ! is_in_minimal "$file" || echo "$file"; done
    sed -n 's/^#include "\(.*\)"/\1/p' minimal.c
    printf '%s\n' '#ifdef RT_TIMING_MINIMAL' minimal.c '#else'
    for file in $(sources); do is_in_minimal "$file" || echo "$file"; done
}

# The HTML report's style and scripts, in the order of PAGE_FILES.
page_text() {
    grep -Eo 'report/page/[^ ]*\.(css|js)' report/local.mk | xargs sh report/page/embed.sh
}

mkdir -p "$out"
(
    cd "$top/src/vmcore"
    parts | awk -v version="$version" -v licence="$top/LICENSE" \
        -v head="$top/packaging/two-file-head.h" -f "$top/packaging/two-file.awk"
    page_text
    printf '%s\n' '#endif' '#pragma GCC visibility pop'
) >"$out/rt-timing.c.new"
cat "$top/src/vmcore/rt-timing.h" >"$out/rt-timing.h"
mv -f "$out/rt-timing.c.new" "$out/rt-timing.c"
