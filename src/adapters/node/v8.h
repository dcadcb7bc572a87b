/* What node.h and v8-tracing.h offer to add-ons and embedders, as the C++ ABI lays it out. In a
 * program that is not Node, the functions are NULL. */
#ifndef NODE_V8_H
#define NODE_V8_H

#include <stdint.h>

/* The start of a TraceObject, and room for the rest. */
struct v8_event {
    int process, thread;
    _Atomic char phase;
    const char *_Atomic name;
    char rest[200];
};

enum { V8_SPAN = 'X', V8_BEGIN = 'B', V8_ASYNC_BEGIN = 'b', V8_ASYNC_END = 'e' };

/* A TraceBuffer. V8 fills in an event after `add` has returned it, and calls `find` when a span
 * ends. */
struct v8_buffer {
    const struct v8_buffer_calls {
        void (*destroy)(struct v8_buffer *), (*destroy_and_free)(struct v8_buffer *);
        struct v8_event *(*add)(struct v8_buffer *, uint64_t *handle);
        struct v8_event *(*find)(struct v8_buffer *, uint64_t handle);
        _Bool (*flush)(struct v8_buffer *);
    } * calls;
};

/* A TracingController. Its virtual functions tell which kind it is. */
struct v8_controller {
    const struct {
        void (*destroy)(void), (*destroy_and_free)(void);
        const uint8_t *(*category)(struct v8_controller *, const char *);
    } * calls;
};

#define FROM_NODE(symbol) __asm__(symbol) __attribute__((weak, visibility("default")))
#define FROM_V8(symbol) FROM_NODE("_ZN2v88platform7tracing" symbol)

struct v8_controller *node_controller(void) FROM_NODE("_ZN4node20GetTracingControllerEv");

const char *v8_version(void) FROM_NODE("_ZN2v82V810GetVersionEv");

void *v8_default_config(void) FROM_V8("11TraceConfig24CreateDefaultTraceConfigEv");
void v8_include(void *config, const char *category)
    FROM_V8("11TraceConfig19AddIncludedCategoryEPKc");
void v8_destroy_event(struct v8_event *event) FROM_V8("11TraceObjectD1Ev");

void v8_set_buffer(struct v8_controller *controller, struct v8_buffer *buffer)
    FROM_V8("17TracingController10InitializeEPNS1_11TraceBufferE");
void v8_start(struct v8_controller *controller, void *config)
    FROM_V8("17TracingController12StartTracingEPNS1_11TraceConfigE");

/* Points to a byte that is not 0 while the category is traced. */
const uint8_t *v8_category(struct v8_controller *controller, const char *name)
    FROM_V8("17TracingController23GetCategoryGroupEnabledEPKc");

uint64_t v8_add_event(struct v8_controller *controller, char phase, const uint8_t *category,
                      const char *name, const char *scope, uint64_t id, uint64_t bind_id,
                      int argument_count, void *names, void *types, void *values, void *objects,
                      unsigned flags)
    FROM_V8("17TracingController13AddTraceEventEcPKhPKcS6_mmiPS6_S4_PKmPSt10unique_ptrINS_"
            "24ConvertableToTraceFormatESt14default_deleteISB_EEj");
void v8_end_span(struct v8_controller *controller, const uint8_t *category, const char *name,
                 uint64_t handle) FROM_V8("17TracingController24UpdateTraceEventDurationEPKhPKcm");

#endif
