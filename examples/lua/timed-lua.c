/* timed-lua SCRIPT: runs a script on an unmodified Lua 5.4, and prints on stderr where the time
 * went. This file times allocation and collection, and gives glue.lua the calls with which it times
 * compilation, follows coroutines and survives errors. */
#include <rt-timing.h>

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <stdlib.h>

/* A prime, so that the samples do not fall into step with a loop. */
enum { SAMPLE_EVERY = 61 };
enum { SMALLEST_LIMIT = 1 << 20 };

struct host {
    lua_State *running; /* the coroutine that has the CPU, or NULL while none may be stopped */
    size_t heap_bytes;
    size_t heap_limit; /* a collection is due above this */
    int unsampled;     /* allocations since the last sample */
    int alloc_timer, gc_timer, allocations, allocated_bytes, live_bytes;
};

static struct host *host_of(lua_State *lua)
{
    void *host = NULL;
    lua_getallocf(lua, &host);
    return host;
}

/* ---- Collection ----
 *
 * Lua does not say when its collector runs, so the host stops it and decides by itself. It cannot
 * collect inside the allocator; it sets a hook there, which Lua calls at the next instruction. */

static int collect(lua_State *lua)
{
    struct host *host = host_of(lua);
    rt_timing_push(host->gc_timer);
    lua_gc(lua, LUA_GCCOLLECT);
    rt_timing_pop(host->gc_timer);
    rt_timing_gauge_set(host->live_bytes, (int64_t)host->heap_bytes);
    host->heap_limit = 2 * host->heap_bytes + SMALLEST_LIMIT;
    return 0;
}

static void collect_if_due(lua_State *lua, lua_Debug *event)
{
    (void)event;
    lua_sethook(lua, NULL, 0, 0);
    if (host_of(lua)->heap_bytes > host_of(lua)->heap_limit)
        collect(lua);
}

/* ---- Allocation: shorter than a zone's own cost, so it is sampled. The count stays exact. ---- */

static void report_unsampled(struct host *host)
{
    rt_timing_sample_skip(host->alloc_timer, host->unsampled);
    host->unsampled = 0;
}

static void *sampled_realloc(struct host *host, void *block, size_t size)
{
    if (host->unsampled < SAMPLE_EVERY - 1) {
        host->unsampled++;
        return realloc(block, size);
    }
    int64_t begin = rt_timing_sample_begin();
    block = realloc(block, size);
    rt_timing_sample_end(host->alloc_timer, begin);
    report_unsampled(host);
    return block;
}

static void *allocate(void *data, void *block, size_t old_size, size_t size)
{
    struct host *host = data;
    if (!block)
        old_size = 0; /* Lua passes the kind of object in its place. */
    if (size == 0) {
        free(block);
        host->heap_bytes -= old_size;
        return NULL;
    }
    block = sampled_realloc(host, block, size);
    if (!block)
        return NULL;
    host->heap_bytes += size - old_size;
    rt_timing_counter_add(host->allocations, 1);
    if (size > old_size)
        rt_timing_counter_add(host->allocated_bytes, (int64_t)(size - old_size));
    if (host->heap_bytes > host->heap_limit && host->running)
        lua_sethook(host->running, collect_if_due, LUA_MASKCOUNT, 1);
    return block;
}

/* ---- Zones and fibers, for glue.lua ---- */

/* push(name) opens a zone, and returns the depth before it. */
static int push(lua_State *lua)
{
    int timer = rt_timing_timer(luaL_checkstring(lua, 1));
    luaL_argcheck(lua, timer >= 0, 1, "cannot make a timer of that name");
    lua_pushinteger(lua, rt_timing_push_at(timer, NULL));
    return 1;
}

static int depth(lua_State *lua)
{
    lua_pushinteger(lua, rt_timing_depth());
    return 1;
}

static int unwind(lua_State *lua)
{
    rt_timing_unwind((int)luaL_checkinteger(lua, 1));
    return 0;
}

static int new_fiber(lua_State *lua)
{
    rt_timing_fiber **fiber = lua_newuserdatauv(lua, sizeof *fiber, 0);
    *fiber = rt_timing_fiber_new("coroutine");
    if (!*fiber)
        return luaL_error(lua, "not enough memory");
    luaL_setmetatable(lua, "fiber");
    return 1;
}

static int free_fiber(lua_State *lua)
{
    rt_timing_fiber **fiber = lua_touserdata(lua, 1);
    rt_timing_fiber_free(*fiber);
    *fiber = NULL;
    return 0;
}

/* switch(coroutine, fiber); the main coroutine has no fiber, and uses the thread's own stack. */
static int switch_to(lua_State *lua)
{
    rt_timing_fiber **fiber = lua_touserdata(lua, 2);
    host_of(lua)->running = lua_tothread(lua, 1);
    rt_timing_fiber_switch(fiber ? *fiber : NULL);
    return 0;
}

/* ---- The program ---- */

static int run_script(lua_State *lua)
{
    static const luaL_Reg calls[] = {
        {"push", push},        {"depth", depth},     {"unwind", unwind}, {"new_fiber", new_fiber},
        {"switch", switch_to}, {"collect", collect}, {NULL, NULL},
    };
    const char *script = lua_touserdata(lua, 1);
    luaL_openlibs(lua);
    luaL_newmetatable(lua, "fiber");
    lua_pushcfunction(lua, free_fiber);
    lua_setfield(lua, -2, "__gc");

    if (luaL_loadfile(lua, GLUE_PATH) != LUA_OK)
        return lua_error(lua);
    luaL_newlib(lua, calls);
    lua_pushstring(lua, script);
    lua_call(lua, 2, 0);
    return 0;
}

static int run_protected(lua_State *lua, char *script)
{
    int entry_depth = rt_timing_depth();
    lua_pushcfunction(lua, run_script);
    lua_pushlightuserdata(lua, script);
    if (lua_pcall(lua, 1, 0, 0) == LUA_OK)
        return EXIT_SUCCESS;
    rt_timing_unwind(entry_depth);
    fprintf(stderr, "timed-lua: %s\n",
            lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "error with no message");
    return EXIT_FAILURE;
}

/* The roles are what the one-line summary is made of. */
static struct host make_host(void)
{
    struct host host = {.heap_limit = SMALLEST_LIMIT};
    rt_timing_timer_role(rt_timing_timer("lua.compile"), RT_TIMING_ROLE_COMPILATION);
    host.alloc_timer = rt_timing_timer("lua.alloc");
    host.gc_timer = rt_timing_timer("lua.gc");
    rt_timing_timer_role(host.gc_timer, RT_TIMING_ROLE_GC | RT_TIMING_ROLE_GC_PAUSE);
    host.allocations = rt_timing_counter("lua.allocations", RT_TIMING_COUNT);
    rt_timing_counter_role(host.allocations, RT_TIMING_ROLE_ALLOCATIONS);
    host.allocated_bytes = rt_timing_counter("lua.allocated", RT_TIMING_BYTES);
    rt_timing_counter_role(host.allocated_bytes, RT_TIMING_ROLE_BYTES);
    host.live_bytes = rt_timing_gauge("lua.live", RT_TIMING_BYTES);
    return host;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: timed-lua SCRIPT\n", stderr);
        return 2;
    }
    struct host host = make_host();
    lua_State *lua = lua_newstate(allocate, &host);
    if (!lua) {
        fputs("timed-lua: not enough memory\n", stderr);
        return EXIT_FAILURE;
    }
    lua_gc(lua, LUA_GCSTOP);
    host.running = lua;
    int status = run_protected(lua, argv[1]);
    host.running = NULL;
    lua_close(lua);

    report_unsampled(&host);
    rt_timing_report(stderr, "tree");
    rt_timing_report(stderr, "summary");
    return status;
}
