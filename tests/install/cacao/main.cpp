/* Uses each macro of rt-timing-cacao.hpp in the ways that a VM does, on a clock that it moves. */
#include <rt-timing-cacao.hpp>

#include <pthread.h>

static __thread int64_t now_ns;

void work(int64_t ns)
{
    now_ns += ns;
}

void link_class();

RT_DECLARE_GROUP(vm_group)
RT_DECLARE_GROUP(link_group)
RT_DECLARE_TIMER(resolve_timer)
RT_DECLARE_TIMER(exit_timer)

namespace loader
{
RT_REGISTER_SUBGROUP(load_group, "load", "loader", vm_group)
RT_REGISTER_GROUP_TIMER(checks_timer, "load", "initial checks", load_group)
RT_REGISTER_GROUP_TIMER(super_timer, "load", "superclass", load_group)
RT_REGISTER_GROUP_TIMER(idle_timer, "load", "never run", load_group)

static void load(int superclasses, bool is_cached)
{
    RT_TIMER_START(checks_timer);
    work(1);
    RT_TIMER_STOPSTART(checks_timer, super_timer);
    if (is_cached)
        return;
    work(10);
    if (superclasses > 0)
        load(superclasses - 1, false);
    work(100);
    RT_TIMER_STOP(super_timer);
}
} // namespace loader

RT_REGISTER_GROUP_TIMER(checks_timer, "link", "checks of main.cpp", link_group)
RT_REGISTER_TIMER(stray_timer, "stray", "never started")

static void *resolve(void *)
{
    RT_TIMER_START(resolve_timer);
    work(20000);
    RT_TIMER_STOP(resolve_timer);
    return NULL;
}

#ifdef ENABLE_RT_TIMING
static int read_clock(int64_t *cpu_ns, int64_t *wall_ns)
{
    *cpu_ns = *wall_ns = now_ns;
    return 0;
}
#endif

int main(int argc, char **)
{
#ifdef ENABLE_RT_TIMING
    if (rt_timing_set_clock(read_clock) != 0)
        return 1;
#endif
    for (int i = 0; i < 100; i++) {
        loader::load(0, true);
        work(1000000);
    }
    loader::load(2, false);

    pthread_t thread;
    RT_TIMER_START(resolve_timer);
    work(3000);
    pthread_create(&thread, NULL, resolve, NULL);
    pthread_join(thread, NULL);
    RT_TIMER_STOPSTART(resolve_timer, checks_timer);
    work(400000);
    RT_TIMER_STOP(checks_timer);
    link_class();

    RT_TIMER_START(exit_timer);
    work(7);
    if (argc > 1)
        RT_TIMER_STOP(stray_timer);
    else
        RT_TIMER_STOP(exit_timer);
    return 0;
}
