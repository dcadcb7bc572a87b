#include "probe/dispatch.h"

#include <errno.h>

static rt_timing_backend dispatch_backends[RT_TIMING_MAX_BACKENDS];
static atomic_int dispatch_count;
static _Atomic uint64_t dispatch_nested;

bool rtt_add_backend(const rt_timing_backend *backend)
{
    int slot = RTT_GET(dispatch_count);
    if (slot < RT_TIMING_MAX_BACKENDS) {
        memcpy(&dispatch_backends[slot], backend,
               backend->size < sizeof *backend ? backend->size : sizeof *backend);
        if (dispatch_backends[slot].nested)
            atomic_fetch_or(&dispatch_nested, RTT_FRAME_SENT_TO(slot));
        RTT_PUT(dispatch_count, slot + 1);
        rtt_add_to_every_mode(RTT_MODE_SENT);
    }
    return slot < RT_TIMING_MAX_BACKENDS;
}

int rt_timing_attach(const rt_timing_backend *backend)
{
    if (!backend || backend->size < offsetof(rt_timing_backend, zone_end))
        return rtt_fail(EINVAL);
    rtt_lock_registry();
    bool added = rtt_add_backend(backend);
    rtt_unlock();
    return added ? 0 : rtt_fail(ENOSPC);
}

uint64_t rtt_nesting_backends(void)
{
    return RTT_GET(dispatch_nested);
}

void rtt_send_begin(struct rtt_frame *frame, uint64_t backends)
{
    int saved = errno;
    const struct rtt_timer *timer = rtt_timer(rtt_frame_timer(frame));
    const rt_timing_zone_info zone = {rtt_frame_timer(frame), timer->name, frame->location,
                                      RTT_GET(timer->colour)};
    for (int i = 0, count = RTT_PEEK(dispatch_count); i < count; i++) {
        const rt_timing_backend *backend = &dispatch_backends[i];
        if (!(backends & RTT_FRAME_SENT_TO(i)))
            continue;
        frame->tokens[i] = backend->zone_begin ? backend->zone_begin(backend->data, &zone) : 0;
        frame->tag |= RTT_FRAME_SENT_TO(i);
    }
    errno = saved;
}

void rtt_send_end(const struct rtt_frame *frame, uint64_t backends)
{
    int saved = errno;
    for (int i = RT_TIMING_MAX_BACKENDS - 1; i >= 0; i--) {
        const rt_timing_backend *backend = &dispatch_backends[i];
        if (frame->tag & backends & RTT_FRAME_SENT_TO(i) && backend->zone_end)
            backend->zone_end(backend->data, rtt_frame_timer(frame), frame->tokens[i]);
    }
    errno = saved;
}

void rtt_send_text(const struct rtt_frame *frame, const char *text, size_t length)
{
    int saved = errno;
    for (int i = 0; i < RT_TIMING_MAX_BACKENDS; i++) {
        const rt_timing_backend *backend = &dispatch_backends[i];
        if (frame->tag & RTT_FRAME_SENT_TO(i) && backend->text)
            backend->text(backend->data, frame->tokens[i], text, length);
    }
    errno = saved;
}

void rtt_send_counter(int counter, const char *name, enum rt_timing_unit unit, int64_t value)
{
    int saved = errno;
    for (int i = 0, count = RTT_PEEK(dispatch_count); i < count; i++)
        if (dispatch_backends[i].counter)
            dispatch_backends[i].counter(dispatch_backends[i].data, counter, name, unit, value);
    errno = saved;
}

void rtt_send_stack_left(const struct rtt_frame *top)
{
    uint64_t nested = RTT_GET(dispatch_nested);
    for (const struct rtt_frame *frame = top; nested && frame; frame = frame->below)
        rtt_send_end(frame, nested);
}

void rtt_send_stack_entered(struct rtt_frame *top, bool is_switch)
{
    int saved = errno;
    for (int i = 0, count = RTT_PEEK(dispatch_count); is_switch && i < count; i++)
        if (dispatch_backends[i].fiber_switch)
            dispatch_backends[i].fiber_switch(dispatch_backends[i].data, top->stack->id,
                                              top->stack->name);
    errno = saved;
    uint64_t nested = RTT_GET(dispatch_nested);
    for (struct rtt_frame *frame = top->stack->bottom; nested && frame != top->above;
         frame = frame->above)
        if (frame->tag & nested)
            rtt_send_begin(frame, frame->tag & nested);
}
