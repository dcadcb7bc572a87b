/* Feeds a target seeded mutants of text files. It swaps whole words and lines, so that many mutants
 * get past the syntax. The input of a crash is left in the file "last-input". */
#include "support.h"
#include "target.h"

#include <ctype.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TEXT = 1 << 15 };

static const char *const words[] = {
    "0",
    "1",
    "2",
    "-1",
    "null",
    "true",
    "[]",
    "{}",
    "\"\"",
    "1e308",
    "0.5",
    "2147483648",
    "9223372036854775807",
    "-9223372036854775808",
    "9000000000.00",
    "18446744073709551615",
    "|",
    "wall",
    "TOTAL",
    "`-",
    "\xff",
    "\xa0",
    "\033[",
    "\r",
    "%p",
    "--",
    "",
};

static char text[MAX_TEXT];
static size_t length;
static unsigned short seed[3];

struct span {
    size_t start, end;
};

static size_t below(size_t bound)
{
    return (size_t)nrand48(seed) % bound;
}

static int is_in_word(int c)
{
    return isalnum(c) || c == '.' || c == '_' || c == '-';
}

static int is_in_line(int c)
{
    return c != '\n';
}

/* A run of such characters, at a random place or the first after it. */
static struct span pick(int (*belongs)(int))
{
    struct span span = {below(length + 1), 0};
    while (span.start < length && !belongs((unsigned char)text[span.start]))
        span.start++;
    while (span.start > 0 && belongs((unsigned char)text[span.start - 1]))
        span.start--;
    for (span.end = span.start; span.end < length && belongs((unsigned char)text[span.end]);)
        span.end++;
    return span;
}

static void replace(struct span old, const char *bytes, size_t size)
{
    static char copy[MAX_TEXT];
    if (length + size > MAX_TEXT)
        return;
    memcpy(copy, bytes, size);
    memmove(text + old.start + size, text + old.end, length - old.end);
    memcpy(text + old.start, copy, size);
    length += size - (old.end - old.start);
}

static void mutate(void)
{
    static int (*const kinds[])(int) = {isdigit, isdigit, isdigit, is_in_word, is_in_line};
    int (*kind)(int) = kinds[below(COUNT_OF(kinds))];
    struct span place = pick(kind), other = pick(kind);
    const char *word = words[below(COUNT_OF(words))];
    size_t choice = below(16);
    if (choice < 8)
        replace(place, word, strlen(word));
    else if (choice < 13)
        replace(place, text + other.start, other.end - other.start);
    else if (choice == 13)
        replace((struct span){length, length}, text, length);
    else if (choice == 14 && length > 0)
        text[below(length)] = (char)below(256);
    else
        length = below(length + 1);
}

static FILE *open_file(const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);
    if (!file)
        err(EXIT_FAILURE, "%s", path);
    return file;
}

int main(int argc, char **argv)
{
    if (argc < 4)
        errx(EXIT_FAILURE, "usage: %s SEED MUTANTS FILE...", argv[0]);
    seed[0] = (unsigned short)strtol(argv[1], NULL, 10);
    long mutants = strtol(argv[2], NULL, 10);
    for (long i = 0; i < mutants; i++) {
        FILE *file = open_file(argv[3 + i % (argc - 3)], "rb");
        length = fread(text, 1, sizeof text, file);
        fclose(file);
        for (size_t left = 1 + below(3); left > 0; left--)
            mutate();

        remove("last-input");
        file = open_file("last-input", "wb");
        fwrite(text, 1, length, file);
        fclose(file);
        LLVMFuzzerTestOneInput((const uint8_t *)text, length);
    }
    printf("%ld mutants\n", mutants);
    return EXIT_SUCCESS;
}
