// Compiles a batch of functions on a pool of threads, and prints on stderr what each pass cost and
// which functions cost most. The shares add up to at most 100%, however many threads there are.
#include "passes.h"

#include <rt-timing.h>

#include <atomic>
#include <cstdio>
#include <random>
#include <stdexcept>
#include <thread>

// Each pass is a row of the table, and a share of the last row.
#define COMPILER_TIMERS(X)                                     \
    X(PARSE, "compile.parse", "parse", COMPILE)                \
    X(FOLD, "compile.fold", "constant folding", COMPILE)       \
    X(SHARE, "compile.share", "value numbering", COMPILE)      \
    X(DEAD_CODE, "compile.dead", "dead code removal", COMPILE) \
    X(EMIT, "compile.emit", "emit", COMPILE)                   \
    X(COMPILE, "compile.total", "total compile time", RT_TIMING_NO_TOTAL)

namespace
{

enum Timer { COMPILER_TIMERS(RT_TIMING_ENUM) TIMER_COUNT };
const rt_timing_def timers[] = {COMPILER_TIMERS(RT_TIMING_DEF)};
const int timer_base = rt_timing_register(timers, TIMER_COUNT);
const int emitted_bytes = rt_timing_counter("compile.emitted", RT_TIMING_BYTES);

struct Pass {
    Timer timer;
    void (*run)(Function &);
};

const Pass pipeline[] = {
    {PARSE, parse}, {FOLD, fold_constants}, {SHARE, share_values}, {DEAD_CODE, remove_dead_code},
    {EMIT, emit},
};

// An exception closes both zones on its way out, and they keep the time spent until then.
void compile(Function &function)
{
    RT_TIMING_ZONE(timer_base + COMPILE);
    RT_TIMING_SUBJECT("%s", function.name.c_str());
    for (const Pass &pass : pipeline) {
        RT_TIMING_ZONE(timer_base + pass.timer);
        pass.run(function);
    }
    RT_TIMING_COUNTER_ADD(emitted_bytes, function.assembly.size());
}

struct Batch {
    std::vector<Function> functions;
    std::atomic<size_t> next{0};
    std::atomic<int> failures{0};
};

// The workers need no set-up, share no lock over their timers, and leave their time behind them.
void work(Batch &batch, int number)
{
    rt_timing_thread_name(("worker " + std::to_string(number)).c_str());
    for (size_t i = batch.next++; i < batch.functions.size(); i = batch.next++) {
        try {
            compile(batch.functions[i]);
        } catch (const std::runtime_error &error) {
            std::printf("%s: %s\n", batch.functions[i].name.c_str(), error.what());
            batch.failures++;
        }
    }
}

std::string random_expression(std::minstd_rand &random, int depth)
{
    if (depth == 0)
        return random() % 3 ? std::to_string(random() % 8) + " " : "x ";
    std::string left = random_expression(random, depth - 1);
    std::string right = random_expression(random, depth - 1);
    return left + right + "+-*"[random() % 3] + " ";
}

std::vector<Function> make_functions()
{
    std::minstd_rand random;
    std::vector<Function> functions;
    functions.push_back({"huge", random_expression(random, 16), {}, {}});
    functions.push_back({"broken", "x 2 * +", {}, {}});
    while (functions.size() < 200) {
        std::string name = "f" + std::to_string(functions.size());
        functions.push_back({name, random_expression(random, 4 + random() % 7), {}, {}});
    }
    return functions;
}

} // namespace

int main()
{
    Batch batch;
    batch.functions = make_functions();
    std::vector<std::thread> pool(4);
    for (size_t i = 0; i < pool.size(); i++)
        pool[i] = std::thread(work, std::ref(batch), i + 1);
    for (std::thread &worker : pool)
        worker.join();

    std::printf("%zu functions, %d failed\n", batch.functions.size(), batch.failures.load());
    rt_timing_report(stderr, "table");
    rt_timing_report(stderr, "tree");
}
