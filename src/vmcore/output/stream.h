/* Writing to a descriptor without harm to the host: no signal, and no endless wait. There is no
 * FILE, whose lock or buffer a fork could catch in use. Results are 0 or an errno value. */
#ifndef RTT_STREAM_H
#define RTT_STREAM_H

#include "report/sink.h"

struct rtt_content {
    void (*write)(struct rtt_sink *out, const void *data);
    const void *data;
};

int rtt_stream_write(int descriptor, const struct rtt_content *content);

/* The same for a descriptor that other processes may be writing their reports to. */
int rtt_stream_write_shared(int descriptor, const struct rtt_content *content);

/* The same for a FIFO or a device. ENXIO: nobody reads the FIFO. */
int rtt_stream_write_special(const char *path, const struct rtt_content *content);

#endif
