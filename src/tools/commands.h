/* Each returns the exit status. */
#ifndef TOOLS_COMMANDS_H
#define TOOLS_COMMANDS_H

#include "options.h"

int command_run(const struct options *options);
int command_report(const struct options *options);
int command_compare(const struct options *options);
int command_diff(const struct options *options);
int command_merge(const struct options *options);
int command_top(const struct options *options);

/* Of one command, or for NO_COMMAND of them all. */
void print_help(enum command command);

#endif
