/* What start.c tells the report files of the process's life. */
#ifndef RTT_OUTPUT_H
#define RTT_OUTPUT_H

/* Once, at the end of the library's first use. */
void rtt_output_start(void);

/* In the child of a fork, after the account has been cleared. */
void rtt_output_forked(void);

/* At exit, after the host's atexit handlers, or when the library is unloaded; only if started. */
void rtt_output_finish(void);

#endif
