#!/bin/sh
# Usage: embed.sh STYLE SCRIPT...
# Prints the page's style and script as C strings. The scripts are modules, given in the order in
# which they depend on one another; joined into one, they need no import or export.
set -eu

quote() {
    sed -e 's/^ *//' -e '/^$/d' -e 's/[\\"?]/\\&/g' -e 's/^/    "/' -e 's/$/\\n"/' "$@"
}

style=$1
shift
echo '/* Generated from src/vmcore/report/page by embed.sh. */'
echo '#pragma GCC diagnostic push'
echo '#pragma GCC diagnostic ignored "-Woverlength-strings"'
echo 'const char rtt_page_style[] ='
quote "$style"
echo '    "";'
echo 'const char rtt_page_script[] ='
sed -e '/^import .*;$/d' -e 's/^export //' -e '/^ *\/\*\*.*\*\/$/d' -e '/^ *\/\*\*$/,/\*\/$/d' "$@" |
    quote
echo '    "";'
echo '#pragma GCC diagnostic pop'
