/* What start.c tells the report files of the process's life. */
#ifndef RTT_OUTPUT_H
#define RTT_OUTPUT_H

/* Starts the report thread if the settings ask for one and the process has none. Call it without
 * the lock, where allocating is safe: at load, after the first use, and again in the child of a
 * fork. It does not start the library. */
void rtt_output_prepare(void);

/* Once, at the library's first use, with the lock held. Reads the settings, and never allocates. */
void rtt_output_start(void);

/* In the child of a fork, after the account has been cleared. */
void rtt_output_forked(void);

/* At exit, after the host's atexit handlers, or when the library is unloaded. */
void rtt_output_finish(void);

#endif
