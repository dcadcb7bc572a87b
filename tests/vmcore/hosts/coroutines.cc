// Coroutines with zones: one destroyed while its fiber is parked, and one that has no fiber. Prints
// the depth after each, which only the caller's own zone may make up.
#include <coroutine>
#include <rt-timing.h>

struct task {
    struct promise_type {
        task get_return_object()
        {
            return {std::coroutine_handle<promise_type>::from_promise(*this)};
        }
        std::suspend_always initial_suspend()
        {
            return {};
        }
        std::suspend_always final_suspend() noexcept
        {
            return {};
        }
        void return_void()
        {
        }
        void unhandled_exception()
        {
        }
    };
    std::coroutine_handle<promise_type> handle;
};

static task work()
{
    RT_TIMING_ZONE(RT_TIMING_1);
    co_await std::suspend_always{};
}

int main()
{
    rt_timing_fiber *fiber = rt_timing_fiber_new("task");
    task parked = work(), bare = work();
    rt_timing_fiber_switch(fiber);
    parked.handle.resume();
    rt_timing_fiber_switch(nullptr);
    {
        RT_TIMING_ZONE(RT_TIMING_2);
        parked.handle.destroy();
        printf("%d\n", rt_timing_depth());
    }
    rt_timing_fiber_free(fiber);

    bare.handle.resume();
    {
        RT_TIMING_ZONE(RT_TIMING_2);
        bare.handle.resume();
        printf("%d %s\n", rt_timing_depth(), rt_timing_innermost());
    }
    bare.handle.destroy();
    return rt_timing_depth();
}
