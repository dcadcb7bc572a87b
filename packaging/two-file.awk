# Joins the C files named on its input, with each of the library's own headers in place of its
# first #include. The library's inner names are hidden, as they are in the shared library; what the
# system's headers declare must not be. The caller adds the last `visibility pop`.

function copy(path,    line, part, status) {
    print "\n/* ==== " path " ==== */"
    while ((status = (getline line < path)) > 0) {
        if (line ~ /^#include </) {
            print "#pragma GCC visibility pop\n" line "\n" HIDE
        } else if (line !~ /^#include "/) {
            print line
        } else if (split(line, part, "\"") && !(part[2] in copied)) {
            copied[part[2]]
            copy(part[2])
        }
    }
    if (status < 0) {
        print "two-file: cannot read src/vmcore/" path > "/dev/stderr"
        exit 1
    }
    close(path)
}

BEGIN {
    HIDE = "#pragma GCC visibility push(hidden)"
    copied["rt-timing.h"]
    print "/* rt-timing " version ", generated from its sources. Compile it as C11, with -pthread.\n *"
    while ((getline line < licence) > 0)
        print (line == "" ? " *" : " * " line)
    print " */\n#ifndef _GNU_SOURCE\n#define _GNU_SOURCE\n#endif\n#include \"rt-timing.h\"\n" HIDE
}

{ copy(substr($0, 3)) }
