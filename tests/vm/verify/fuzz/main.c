/* Feeds a target its seeds, and then mutants of them. There is no coverage feedback, so a run is
 * the same on every machine. After a crash, the file LAST holds the input that caused it. */
#include "target.h"

#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_INPUT = 1 << 16, MAX_RUN = 8, HANG_SECONDS = 120 };

struct input {
    size_t size;
    uint8_t bytes[MAX_INPUT];
};

static uint64_t random_state;

static size_t below(size_t bound)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(random_state >> 33) % bound;
}

static void read_seed(const char *path, struct input *input)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        err(EXIT_FAILURE, "%s", path);
    input->size = fread(input->bytes, 1, MAX_INPUT, file);
    fclose(file);
}

/* It favours the end, where a class file has its code and an archive its directory. */
static size_t pick_place(const struct input *input)
{
    return input->size - 1 - below(1 + below(input->size));
}

static void mutate(struct input *input)
{
    static const uint8_t edges[] = {0, 0, 1, 0x7f, 0x80, 0xff, 0xff};
    size_t at = pick_place(input);
    size_t from = pick_place(input);
    size_t room = input->size - (at > from ? at : from);
    size_t run = 1 + below(room < MAX_RUN ? room : MAX_RUN);
    uint8_t *place = input->bytes + at;

    size_t kind = below(16);
    if (kind < 4) {
        *place = (uint8_t)below(256);
    } else if (kind < 9) {
        *place += (uint8_t)(below(9) - 4);
    } else if (kind < 11) {
        memset(place, edges[below(sizeof edges)], run);
    } else if (kind < 15) {
        memmove(place, input->bytes + from, run);
    } else {
        size_t cut = below(2) ? run : input->size - at;
        memmove(place, place + cut, input->size - at - cut);
        input->size -= cut;
    }
}

/* The target gets a copy of just the right size, so that a sanitizer sees a read past its end. */
static void feed(const struct input *input, int last)
{
    uint8_t *copy = malloc(input->size + !input->size);
    if (!copy || pwrite(last, input->bytes, input->size, 0) < 0 ||
        ftruncate(last, (off_t)input->size) != 0)
        err(EXIT_FAILURE, "cannot keep the input");
    alarm(HANG_SECONDS);
    LLVMFuzzerTestOneInput(memcpy(copy, input->bytes, input->size), input->size);
    free(copy);
}

int main(int argc, char **argv)
{
    static struct input input;
    if (argc < 5)
        errx(EXIT_FAILURE, "usage: %s RANDOM-SEED MUTANTS LAST SEED-FILE...", argv[0]);
    random_state = strtoull(argv[1], NULL, 10);
    size_t mutants = strtoul(argv[2], NULL, 10);
    int last = open(argv[3], O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (last < 0)
        err(EXIT_FAILURE, "%s", argv[3]);

    size_t seeds = (size_t)argc - 4;
    for (size_t i = 0; i < seeds + mutants; i++) {
        read_seed(argv[4 + i % seeds], &input);
        for (size_t left = i < seeds ? 0 : 1 + below(3); left > 0 && input.size > 0; left--)
            mutate(&input);
        feed(&input, last);
    }
    close(last);
    printf("%zu seeds and %zu mutants\n", seeds, mutants);
    return EXIT_SUCCESS;
}
