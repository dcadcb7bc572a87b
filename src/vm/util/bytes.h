/* Numbers as class files store them, with the high byte first. */
#ifndef VM_UTIL_BYTES_H
#define VM_UTIL_BYTES_H

#include <stdint.h>

static inline uint16_t read_be16(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

static inline int32_t read_be32(const uint8_t *bytes)
{
    return (int32_t)((uint32_t)read_be16(bytes) << 16 | read_be16(bytes + 2));
}

#endif
