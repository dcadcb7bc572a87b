# Expands the templates (*.java.in) that hold code for several primitive types.
# Usage: awk -v out=FOLDER -f expand.awk TEMPLATE...
#
#   //@file PATH      what follows goes to FOLDER/PATH.java
#   //@each TYPE...   repeats the lines up to the matching //@end for each type
#   //@only TYPE...   keeps the lines up to the matching //@end for those types
#
# Inside //@each, $type$, $Type$ and $Box$ stand for int, Int and Integer, and so on.

function substitute(text, type,    title) {
    title = toupper(substr(type, 1, 1)) substr(type, 2)
    gsub(/\$type\$/, type, text)
    gsub(/\$Type\$/, title, text)
    gsub(/\$Box\$/, type == "int" ? "Integer" : type == "char" ? "Character" : title, text)
    return text
}

function matching_end(at,    depth) {
    for (depth = 1; depth > 0 && at <= line_count; ) {
        at++
        depth += (lines[at] ~ /^ *\/\/@(each|only) /) - (lines[at] ~ /^ *\/\/@end/)
    }
    return at
}

function open_output(path,    folder) {
    if (output)
        close(output)
    output = out "/" path ".java"
    folder = output
    sub(/\/[^\/]*$/, "", folder)
    system("mkdir -p '" folder "'")
}

function expand(first, last, type,    at, end, words, count, i) {
    for (at = first; at <= last; at++) {
        count = split(lines[at], words, " ")
        if (words[1] == "//@file") {
            open_output(substitute(words[2], type))
        } else if (words[1] == "//@each" || words[1] == "//@only") {
            end = matching_end(at)
            for (i = 2; i <= count; i++)
                if (words[1] == "//@each" || words[i] == type)
                    expand(at + 1, end - 1, words[i])
            at = end
        } else {
            print substitute(lines[at], type) > output
        }
    }
}

{ lines[++line_count] = $0 }
END { expand(1, line_count, "") }
