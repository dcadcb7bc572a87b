/* Stands in for the part of Tracy 0.14's C interface that the module uses. */
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t id;
    int32_t active;
#ifdef TRACY_ON_DEMAND
    uint64_t connectionId;
#endif
} TracyCZoneCtx;

enum { TracyPlotFormatNumber, TracyPlotFormatMemory };

uint64_t ___tracy_alloc_srcloc_name(uint32_t line, const char *file, size_t file_length,
                                    const char *function, size_t function_length, const char *name,
                                    size_t name_length, uint32_t colour);
TracyCZoneCtx ___tracy_emit_zone_begin_alloc(uint64_t location, int32_t active);
void TracyCZoneEnd(TracyCZoneCtx context);
void TracyCZoneText(TracyCZoneCtx context, const char *text, size_t length);
void TracyCPlotI(const char *name, int64_t value);

#define TracyCPlotConfig(name, format, step, fill, colour) (void)(format)
#define TracyCMessage(text, length) (void)(text)
