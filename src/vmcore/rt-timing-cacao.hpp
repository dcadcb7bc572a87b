/* The timer macros that CACAO has used since 2013, on top of rt-timing.h. Usable from C++98.
 *
 * RT_REGISTER_* and RT_DECLARE_* stand at file or namespace scope, with no semicolon. A plain one
 * is private to its file. RT_DECLARE_* shows an _EXTERN one to another file. All of the macros
 * expand to nothing unless ENABLE_RT_TIMING is defined. */
#ifndef RT_TIMING_CACAO_HPP
#define RT_TIMING_CACAO_HPP

#include "rt-timing.h"

#ifdef ENABLE_RT_TIMING

namespace rt_timing_cacao_
{

/* A timer or a group. Many share one `name`, so the library knows each as "name.variable". */
class row
{
  public:
    row(bool is_group, const char *variable, const char *name, const char *description,
        const row *in_group)
        : group(in_group)
    {
        /* Two files may also use one name and variable. A timer that is new has a higher index. */
        static int newest = -1;
        char key[RT_TIMING_MAX_NAME], label[RT_TIMING_MAX_NAME];
        snprintf(label, sizeof label, is_group ? "%s: total time (%s)" : "%s: %s", name,
                 description);
        snprintf(key, sizeof key, "%s.%s", name, variable);
        int total = group && group->index >= 0 ? group->index : RT_TIMING_NO_TOTAL;
        for (int n = 2; (index = rt_timing_timer_under(key, label, total)) >= 0 && index <= newest;
             n++)
            snprintf(key, sizeof key, "%s.%s#%d", name, variable, n);
        newest = index > newest ? index : newest;
    }

    const row *group;
    int index;
};

/* One thread's starts of one timer, in a ring. CACAO often returns without a stop, and so a timer
 * cannot be a stopwatch, which would run on. It also recurses, and so one start is not enough. */
struct starts {
    enum { ROOM = 32 };
    unsigned next, count;
    int64_t counted_ns;
    int64_t at_ns[ROOM]; /* less counted_ns, so that a run leaves out those inside it */
};

struct timer {
    const row *own;
    starts *open;
};

inline void start(timer which, int64_t now_ns)
{
    starts &open = *which.open;
    open.at_ns[open.next++ % starts::ROOM] = now_ns - open.counted_ns;
    open.count += open.count < starts::ROOM;
}

inline void stop(timer which, int64_t now_ns)
{
    starts &open = *which.open;
    if (open.count == 0) {
        /* No stopwatch runs either, so the report names the misuse. */
        rt_timing_stop(which.own->index);
        return;
    }
    open.count--;
    int64_t run_ns = now_ns - open.counted_ns - open.at_ns[--open.next % starts::ROOM];
    open.counted_ns += run_ns;
    if (rt_timing_is_enabled(which.own->index))
        for (const row *sum = which.own; sum; sum = sum->group)
            rt_timing_add(sum->index, run_ns, RT_TIMING_UNKNOWN, 1);
}

inline void stop_and_start(timer stopped, timer started, int64_t now_ns)
{
    stop(stopped, now_ns);
    start(started, now_ns);
}

} // namespace rt_timing_cacao_

/* Each is a function, so that it is ready whichever file is initialised first. The variable after
 * it gives it a row even if it never runs. */
#define RT_CACAO_GROUP_(linkage, var, name, description, group)                             \
    linkage const ::rt_timing_cacao_::row &var();                                           \
    const ::rt_timing_cacao_::row &var()                                                    \
    {                                                                                       \
        static const ::rt_timing_cacao_::row rt_row_(true, #var, name, description, group); \
        return rt_row_;                                                                     \
    }                                                                                       \
    static const int rt_index_of_##var __attribute__((unused)) = var().index;

#define RT_CACAO_TIMER_(linkage, var, name, description, group)                              \
    linkage ::rt_timing_cacao_::timer var();                                                 \
    ::rt_timing_cacao_::timer var()                                                          \
    {                                                                                        \
        static const ::rt_timing_cacao_::row rt_row_(false, #var, name, description, group); \
        static __thread ::rt_timing_cacao_::starts rt_starts_;                               \
        ::rt_timing_cacao_::timer rt_timer_ = {&rt_row_, &rt_starts_};                       \
        return rt_timer_;                                                                    \
    }                                                                                        \
    static const int rt_index_of_##var __attribute__((unused)) = var().own->index;

#define RT_DECLARE_GROUP(var) const ::rt_timing_cacao_::row &var();
#define RT_DECLARE_TIMER(var) ::rt_timing_cacao_::timer var();

#define RT_TIMER_START(var) ::rt_timing_cacao_::start(var(), rt_timing_now())
#define RT_TIMER_STOP(var) ::rt_timing_cacao_::stop(var(), rt_timing_now())
#define RT_TIMER_STOPSTART(stopped, started) \
    ::rt_timing_cacao_::stop_and_start(stopped(), started(), rt_timing_now())

#else

#define RT_CACAO_GROUP_(linkage, var, name, description, group)
#define RT_CACAO_TIMER_(linkage, var, name, description, group)
#define RT_DECLARE_GROUP(var)
#define RT_DECLARE_TIMER(var)
#define RT_TIMER_START(var) ((void)0)
#define RT_TIMER_STOP(var) ((void)0)
#define RT_TIMER_STOPSTART(stopped, started) ((void)0)

#endif

#define RT_REGISTER_TIMER(var, name, description) \
    RT_CACAO_TIMER_(static, var, name, description, NULL)
#define RT_REGISTER_GROUP_TIMER(var, name, description, group) \
    RT_CACAO_TIMER_(static, var, name, description, &group())
#define RT_REGISTER_GROUP(var, name, description) \
    RT_CACAO_GROUP_(static, var, name, description, NULL)
#define RT_REGISTER_SUBGROUP(var, name, description, group) \
    RT_CACAO_GROUP_(static, var, name, description, &group())

#define RT_REGISTER_TIMER_EXTERN(var, name, description) \
    RT_CACAO_TIMER_(extern, var, name, description, NULL)
#define RT_REGISTER_GROUP_TIMER_EXTERN(var, name, description, group) \
    RT_CACAO_TIMER_(extern, var, name, description, &group())
#define RT_REGISTER_GROUP_EXTERN(var, name, description) \
    RT_CACAO_GROUP_(extern, var, name, description, NULL)
#define RT_REGISTER_SUBGROUP_EXTERN(var, name, description, group) \
    RT_CACAO_GROUP_(extern, var, name, description, &group())

#endif
