#!/bin/sh
# two-file.sh FOLDER: writes the library there as rt-timing.c and rt-timing.h.
set -eu
out=${1:?usage: two-file.sh FOLDER}
top=$(cd "$(dirname "$0")/.." && pwd)
version=$(sed -n 's/^AC_INIT([^,]*, *\[\([^]]*\)\].*/\1/p' "$top/configure.ac")

# The profilers' back ends are left out, since each needs its maker's header.
sources() {
    find . -name '*.c' ! -path './backend/*' ! -name page-text.c | LC_ALL=C sort
    echo ./backend/builtin.c
}

# The HTML report's style and scripts, in the order of PAGE_FILES.
page_text() {
    grep -Eo 'report/page/[^ ]*\.(css|js)' report/local.mk | xargs sh report/page/embed.sh
}

mkdir -p "$out"
(
    cd "$top/src/vmcore"
    sources | awk -v version="$version" -v licence="$top/LICENSE" -f "$top/packaging/two-file.awk"
    page_text
    echo '#pragma GCC visibility pop'
) >"$out/rt-timing.c.new"
cat "$top/src/vmcore/rt-timing.h" >"$out/rt-timing.h"
mv -f "$out/rt-timing.c.new" "$out/rt-timing.c"
