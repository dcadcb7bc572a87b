/* The groups that main.cpp uses, and a private timer with the name and variable of one there. */
#include <rt-timing-cacao.hpp>

void work(int64_t ns);

RT_REGISTER_GROUP_EXTERN(vm_group, "vm", "all of it")
RT_REGISTER_SUBGROUP_EXTERN(link_group, "link", "linker", vm_group)
RT_REGISTER_GROUP_TIMER_EXTERN(resolve_timer, "link", "resolve", link_group)
RT_REGISTER_TIMER_EXTERN(exit_timer, "exit", "shut down")
RT_REGISTER_GROUP(own_group, "own", "of linker.cpp")
RT_REGISTER_GROUP_TIMER(checks_timer, "link", "checks of linker.cpp", own_group)

void link_class()
{
    RT_TIMER_START(checks_timer);
    work(50);
    RT_TIMER_STOP(checks_timer);
}
