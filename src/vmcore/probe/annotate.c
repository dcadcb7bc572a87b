/* Texts and subjects, attached to the innermost zone. */
#include "base/text.h"
#include "probe/dispatch.h"
#include "probe/gate.h"
#include "probe/ring.h"
#include "probe/subject.h"

#include <errno.h>
#include <stdarg.h>

static const uint64_t ANNOTATE_SHOWN = RTT_FRAME_EVENT | RTT_FRAME_IN_RING | RTT_FRAME_SENT;

static void annotate_show(struct rtt_record *record, const char *text, size_t length)
{
    struct rtt_frame *frame = record->stacks.top;
    if (frame->tag / RTT_FRAME_ONE_TEXT == RT_TIMING_MAX_TEXTS) {
        rtt_problem(RTT_TOO_MUCH_TEXT, rtt_frame_timer(frame));
        return;
    }
    frame->tag += RTT_FRAME_ONE_TEXT;
    if (frame->tag & RTT_FRAME_EVENT)
        rtt_timeline_text(record, frame, text, length);
    if (frame->tag & RTT_FRAME_IN_RING)
        rtt_ring_text(record, frame, text, length);
    rtt_send_text(frame, text, length);
}

static void annotate_timed_zone(struct rtt_record *record, bool is_subject, const char *text,
                                va_list *arguments)
{
    /* One byte more than is kept shows whether the cut falls inside a character. */
    char copy[RT_TIMING_MAX_TEXT + 2];
    if (arguments) {
        int saved = errno;
        if (vsnprintf(copy, sizeof copy, text, *arguments) < 0)
            copy[0] = '\0';
        errno = saved;
        text = copy;
    }
    size_t length = rtt_cut_length(text, RT_TIMING_MAX_TEXT);
    if (text[length] != '\0') {
        text = memmove(copy, text, length);
        copy[length] = '\0';
    }
    if (is_subject)
        rtt_begin_subject(record, text, length);
    if (record->stacks.top->tag & ANNOTATE_SHOWN)
        annotate_show(record, text, length);
}

/* With `arguments`, the text is a format. */
static void annotate_zone(bool is_subject, const char *text, va_list *arguments)
{
    struct rtt_record *record = rtt_enter();
    if (!record)
        return;
    const struct rtt_frame *frame = record->stacks.top;
    bool has_frame = frame->stack->excess == 0;
    if (!text)
        rtt_problem(RTT_BAD_ARGUMENT, 0);
    else if (has_frame && !frame->below)
        rtt_problem(RTT_NO_ZONE, 0);
    else if (has_frame && rtt_frame_is_timed(frame) && (is_subject || frame->tag & ANNOTATE_SHOWN))
        annotate_timed_zone(record, is_subject, text, arguments);
    /* A subject's time cannot be told from samples. */
    if (is_subject && has_frame && frame->below && frame->node != frame->below->node &&
        RTT_GET(frame->node->schedule.estimate))
        rtt_stop_sampling(frame->node);
    rtt_leave(record);
}

void rt_timing_text(const char *text)
{
    annotate_zone(false, text, NULL);
}

void rt_timing_subject(const char *key)
{
    annotate_zone(true, key, NULL);
}

void rt_timing_textf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    annotate_zone(false, format, &arguments);
    va_end(arguments);
}

void rt_timing_subjectf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    annotate_zone(true, format, &arguments);
    va_end(arguments);
}
