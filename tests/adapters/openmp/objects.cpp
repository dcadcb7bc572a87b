// Tasks that own copies of C++ objects: each copy must be made once and destroyed once.
#include <atomic>
#include <cstdio>
#include <vector>

namespace shapes
{

std::atomic<int> alive;

struct Tracked {
    std::vector<int> values = std::vector<int>(100, 1);
    const Tracked *self = this;

    Tracked()
    {
        alive++;
    }
    Tracked(const Tracked &other) : values(other.values)
    {
        alive++;
    }
    Tracked &operator=(const Tracked &) = delete;
    ~Tracked()
    {
        alive--;
    }
    // An object that was moved byte by byte is wrong about its own address.
    int at(int i) const
    {
        return self == this ? values[i] : -1000000;
    }
};

__attribute__((noinline)) void spawn(std::atomic<long> *sum)
{
    Tracked object;
    for (int i = 0; i < 40; i++) {
        object.values[0] = i;
#pragma omp task firstprivate(object) if (i % 4 != 0)
        *sum += object.at(0);
    }
#pragma omp taskwait
}

__attribute__((noinline)) void sweep(std::atomic<long> *sum)
{
    Tracked object;
#pragma omp taskloop firstprivate(object) num_tasks(10)
    for (int i = 0; i < 100; i++)
        *sum += i * object.at(i);
}

} // namespace shapes

int main(int argc, char **)
{
    // Each priority is a construct of its own, so the later tasks go in envelopes on libgomp.
    static volatile int last;
    for (int i = 0; argc > 1 && i < 300; i++) {
#pragma omp task priority(i)
        last = i;
    }
    std::atomic<long> sum(0);
#pragma omp parallel num_threads(3)
#pragma omp single
    {
        shapes::spawn(&sum);
        shapes::sweep(&sum);
    }
    std::printf("sum %ld, alive %d\n", sum.load(), shapes::alive.load());
}
