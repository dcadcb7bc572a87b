/* A gzip stream (RFC 1952) of stored blocks: readers demand the wrapper, not the compression. */
#ifndef RTT_GZIP_H
#define RTT_GZIP_H

#include "report/sink.h"

struct rtt_gzip {
    struct rtt_sink input; /* what is written here is wrapped */
    struct rtt_sink *out;
    uint32_t crc;
    uint32_t crc_table[256];
};

void rtt_gzip_begin(struct rtt_gzip *gzip, struct rtt_sink *out);
void rtt_gzip_end(struct rtt_gzip *gzip);

#endif
