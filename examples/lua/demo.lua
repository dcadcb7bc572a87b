-- A little of each kind of work that timed-lua tells apart.

local function tree(depth)
    if depth == 0 then return {} end
    return {tree(depth - 1), tree(depth - 1)}
end

local function size(node)
    return node[1] and 1 + size(node[1]) + size(node[2]) or 1
end

-- The zone "grow" is open across each yield, yet none of the time in "walk" is charged to it.
local trees = coroutine.wrap(function()
    timing.zone("grow", function()
        for _ = 1, 40 do coroutine.yield(tree(12)) end
    end)
end)

local nodes = 0
for root in trees do
    nodes = nodes + timing.zone("walk", size, root)
end
print(nodes .. " nodes")

-- Every tenth formula fails inside its zone.
local failures = 0
for n = 1, 2000 do
    local formula = load(("return 1000 // (%d %% 10)"):format(n))
    if not pcall(timing.zone, "evaluate", formula) then failures = failures + 1 end
end
print(failures .. " failures")
