// An exception closes the zones that it leaves, enabled or not.
#include <rt-timing.h>
#include <stdexcept>

static void descend(int levels)
{
    RT_TIMING_ZONE(levels % 2 ? RT_TIMING_JIT_PARSE : RT_TIMING_GC_MARK);
    if (levels == 0)
        throw std::runtime_error("bottom");
    descend(levels - 1);
}

int main()
{
    RT_TIMING_ZONE(RT_TIMING_JIT_TOTAL);
    try {
        descend(5);
    } catch (const std::exception &) {
        printf("%d %s\n", rt_timing_depth(), rt_timing_innermost());
    }
}
