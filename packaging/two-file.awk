# Joins the C files named on its input, with each of the library's own headers in place of its
# first #include. A line of input that begins with # is passed on. The library's inner names are
# hidden, as they are in the shared library; what the system's headers declare must not be. The
# caller adds the last `visibility pop`.

function declares_inner_function(path, line) {
    return path ~ /\.h$/ && line ~ /^[A-Za-z][^(=]*[ *]rtt_[a-z0-9_]*\(/ &&
        line !~ /^(static|typedef|RTT_INLINE|RTT_IN_CALLER) /
}

function copy(path,    line, part, status) {
    print "\n/* ==== " path " ==== */"
    while ((status = (getline line < path)) > 0) {
        if (line ~ /^#include </) {
            print "#pragma GCC visibility pop\n" line "\n" HIDE
        } else if (line !~ /^#include "/) {
            print (declares_inner_function(path, line) ? "RTT_INNER " : "") line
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
    print " */"
    while ((getline line < head) > 0)
        print line
    print HIDE
}

/^#/ { print; next }
!($0 in copied) { copied[$0]; copy($0) }
