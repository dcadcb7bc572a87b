#include "report/gzip.h"

_Static_assert(sizeof((struct rtt_sink *)0)->buffer <= UINT16_MAX, "a drain fits one block");

static void gzip_put_little_endian(struct rtt_sink *out, uint32_t value, int bytes)
{
    for (int i = 0; i < bytes; i++)
        rtt_put_char(out, (char)(value >> 8 * i));
}

static void gzip_begin_block(struct rtt_sink *out, size_t length, bool is_last)
{
    rtt_put_char(out, is_last);
    gzip_put_little_endian(out, (uint32_t)length, 2);
    gzip_put_little_endian(out, ~(uint32_t)length, 2);
}

static int gzip_drain(void *target, const char *bytes, size_t length)
{
    struct rtt_gzip *gzip = target;
    for (size_t i = 0; i < length; i++)
        gzip->crc = gzip->crc_table[(gzip->crc ^ (unsigned char)bytes[i]) & 0xff] ^ gzip->crc >> 8;
    gzip_begin_block(gzip->out, length, false);
    rtt_put_bytes(gzip->out, bytes, length);
    return gzip->out->error;
}

void rtt_gzip_begin(struct rtt_gzip *gzip, struct rtt_sink *out)
{
    /* The magic number, deflate, no flags, no time, no hint, Unix. */
    static const unsigned char header[] = {0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3};
    *gzip = (struct rtt_gzip){
        .input = {.drain = gzip_drain, .target = gzip}, .out = out, .crc = UINT32_MAX};
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int bit = 0; bit < 8; bit++)
            crc = crc & 1 ? 0xedb88320 ^ crc >> 1 : crc >> 1;
        gzip->crc_table[byte] = crc;
    }
    rtt_put_bytes(out, header, sizeof header);
}

void rtt_gzip_end(struct rtt_gzip *gzip)
{
    rtt_sink_fail(gzip->out, rtt_sink_flush(&gzip->input));
    gzip_begin_block(gzip->out, 0, true);
    gzip_put_little_endian(gzip->out, ~gzip->crc, 4);
    gzip_put_little_endian(gzip->out, (uint32_t)gzip->input.written, 4);
}
