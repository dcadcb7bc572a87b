#include "cc/cc.h"
#include "commands.h"
#include "input/files.h"
#include "support.h"

#include <errno.h>
#include <string.h>

static int dispatch(const struct options *options)
{
    static int (*const commands[])(const struct options *) = {
        [RUN] = command_run,   [REPORT] = command_report, [COMPARE] = command_compare,
        [DIFF] = command_diff, [MERGE] = command_merge,   [TOP] = command_top,
    };
    if (options->skips_damaged)
        skip_damaged_reports();
    if (options->wants_help)
        print_help(options->command);
    else if (options->wants_version)
        puts("rt-timing " COMMAND_VERSION);
    else
        return commands[options->command](options);
    return fflush(stdout) == 0 || fail("standard output: %s", strerror(errno)) ? STATUS_OK
                                                                               : STATUS_TROUBLE;
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "cc") == 0)
        return command_cc(argv + 2);
    struct options options;
    int status = options_parse(&options, argc, argv) ? dispatch(&options) : STATUS_TROUBLE;
    options_free(&options);
    return status;
}
