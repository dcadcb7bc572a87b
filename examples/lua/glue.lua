-- Wraps the parts of Lua's library that compile, catch errors or change coroutines, then runs the
-- script. A script times its own work with timing.zone(name, function, arguments...).
local host, script = ...

local function unwind_and_return(depth, ...)
    host.unwind(depth)
    return ...
end

local function zone(name, work, ...)
    return unwind_and_return(host.push(name), work(...))
end

timing = {zone = zone}

-- Compilation.

local function compiling(compile)
    return function(...) return zone("lua.compile", compile, ...) end
end

load, loadfile = compiling(load), compiling(loadfile)
package.searchers[2] = compiling(package.searchers[2])

function dofile(path)
    local chunk, message = loadfile(path)
    if not chunk then error(message, 0) end
    return chunk()
end

-- An error is a longjmp past the ends of zones. Whoever catches it closes them.

local function unwinding(protected_call)
    return function(...) return unwind_and_return(host.depth(), protected_call(...)) end
end

pcall, xpcall = unwinding(pcall), unwinding(xpcall)

-- Each coroutine is a fiber: its zones stand still while it is suspended, and those of its resumer
-- while it runs. The collector frees the fiber of a coroutine that is dropped half way.

local fibers = setmetatable({}, {__mode = "k"})

local function switch_back(co, resumer, ...)
    if coroutine.status(co) == "dead" then host.unwind(0) end
    host.switch(resumer, fibers[resumer])
    return ...
end

local function on_its_fiber(enter)
    return function(co, ...)
        if type(co) ~= "thread" or coroutine.status(co) ~= "suspended" then
            return enter(co, ...)
        end
        fibers[co] = fibers[co] or host.new_fiber()
        host.switch(co, fibers[co])
        if host.depth() == 0 then host.push("lua.run") end
        return switch_back(co, (coroutine.running()), enter(co, ...))
    end
end

coroutine.resume, coroutine.close = on_its_fiber(coroutine.resume), on_its_fiber(coroutine.close)

local function results_or_error(co, succeeded, ...)
    if succeeded then return ... end
    if coroutine.status(co) == "dead" then coroutine.close(co) end
    error(..., 0)
end

function coroutine.wrap(body)
    local co = coroutine.create(body)
    return function(...) return results_or_error(co, coroutine.resume(co, ...)) end
end

-- The host decides when to collect, so a script may ask for a collection but not set the pace.

local control_collector = collectgarbage

function collectgarbage(option)
    if option == "count" then return control_collector(option) end
    if option == nil or option == "collect" or option == "step" then host.collect() end
    return option == "step" or 0
end

zone("lua.run", dofile, script)
