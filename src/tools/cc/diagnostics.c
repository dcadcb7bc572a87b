#include "cc/diagnostics.h"

#include "support.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

static bool open_terminal(int ends[2])
{
    struct termios mode;
    struct winsize size;
    ends[0] = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    ends[1] = ends[0] >= 0 && unlockpt(ends[0]) == 0
                  ? open(ptsname(ends[0]), O_RDWR | O_NOCTTY | O_CLOEXEC)
                  : -1;
    if (ends[1] < 0 || tcgetattr(ends[1], &mode) != 0)
        return false;
    cfmakeraw(&mode);
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0)
        ioctl(ends[1], TIOCSWINSZ, &size);
    return tcsetattr(ends[1], TCSANOW, &mode) == 0;
}

bool diagnostics_open(struct diagnostics *diagnostics, const char *record, bool shows_all)
{
    int ends[2];
    *diagnostics = (struct diagnostics){.ours = -1, .theirs = -1, .shows_all = shows_all};
    if (!(isatty(STDERR_FILENO) ? open_terminal(ends) : pipe2(ends, O_CLOEXEC) == 0))
        return false;
    char *path = new_text("%s/" RECORD_GCC_TEXT, record);
    diagnostics->reports = fopen(path, "we");
    free(path);
    if (!diagnostics->reports)
        return false;
    diagnostics->ours = ends[0];
    diagnostics->theirs = ends[1];
    fcntl(diagnostics->ours, F_SETFL, O_NONBLOCK);
    /* Parallel jobs share the real stderr, so a message goes there in as few writes as it came. */
    setvbuf(stderr, NULL, _IOFBF, BUFSIZ);
    return true;
}

static bool starts_with(const char *line, const char *words)
{
    return strncmp(line, words, strlen(words)) == 0;
}

/* Strict, since the assembler may print into the middle of a row, and its words must go on. */
static bool is_row(const char *line)
{
    const char *colon = strrchr(line, ':');
    return line[0] == ' ' && colon && colon - line > 20 &&
           !colon[1 + strspn(colon + 1, " 0123456789.,()%kMGB\nusrywalgc")];
}

static bool is_of_report(struct diagnostics *diagnostics, const char *line)
{
    if (starts_with(line, "Time variable  ") || starts_with(line, "Execution times (seconds)")) {
        diagnostics->place = IN_REPORT;
        diagnostics->holds_empty_line = false;
        return true;
    }
    if (diagnostics->place == IN_REPORT) {
        if (starts_with(line, " TOTAL "))
            diagnostics->place = AFTER_REPORT;
        return is_row(line);
    }
    /* A GCC that was built with its checks says so under each report. */
    if (diagnostics->place == AFTER_REPORT &&
        (starts_with(line, "Extra diagnostic checks enabled") ||
         starts_with(line, "Configure with --enable-checking")))
        return true;
    diagnostics->place = OUTSIDE_REPORT;
    return false;
}

/* The loader complains if the compiler is built for another machine than the module. */
static bool is_about_module(const char *line)
{
    return starts_with(line, "ERROR: ld.so: ") && strstr(line, GCC_TIMERS_MODULE);
}

static void show(struct diagnostics *diagnostics, const char *text, size_t length)
{
    if (diagnostics->shows_all)
        return;
    if (diagnostics->holds_empty_line)
        fputc('\n', stderr);
    diagnostics->holds_empty_line = false;
    fwrite(text, 1, length, stderr);
}

static void take_line(struct diagnostics *diagnostics)
{
    char *line = diagnostics->line;
    size_t length = diagnostics->length;
    line[length] = '\0';
    bool is_start = !diagnostics->is_in_long_line;
    if (is_start && is_of_report(diagnostics, line)) {
        fputs(line, diagnostics->reports);
    } else if (is_start && line[0] == '\n') {
        show(diagnostics, "", 0);
        diagnostics->holds_empty_line = true;
    } else if (!is_start || !is_about_module(line)) {
        show(diagnostics, line, length);
    }
    diagnostics->is_in_long_line = length > 0 && line[length - 1] != '\n';
    diagnostics->length = 0;
}

bool diagnostics_read(struct diagnostics *diagnostics)
{
    char block[BUFSIZ];
    ssize_t size = read(diagnostics->ours, block, sizeof block);
    if (size > 0 && diagnostics->shows_all)
        fwrite(block, 1, (size_t)size, stderr);
    for (ssize_t i = 0; i < size; i++) {
        diagnostics->line[diagnostics->length++] = block[i];
        if (block[i] == '\n' || diagnostics->length == sizeof diagnostics->line - 1)
            take_line(diagnostics);
    }
    fflush(stderr);
    return size > 0;
}

void diagnostics_close(struct diagnostics *diagnostics)
{
    if (diagnostics->ours < 0)
        return;
    close(diagnostics->theirs);
    while (diagnostics_read(diagnostics))
        continue;
    take_line(diagnostics);
    show(diagnostics, "", 0);
    fflush(stderr);
    fclose(diagnostics->reports);
    close(diagnostics->ours);
}
