#include "base/system/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

typedef struct {
    void (*task)(void *context, size_t index, Worker worker);
    void *context;
    size_t count;
    atomic_size_t next;
} Work;

typedef struct {
    Work *work;
    Worker worker;
    pthread_t thread;
} Shift;

static Arena arenas_until_exit[MOST_WORKERS];
static atomic_flag threads_in_use = ATOMIC_FLAG_INIT;

static size_t core_count(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

static void *work_shift(void *argument)
{
    const Shift *shift = argument;
    Work *work = shift->work;
    for (size_t index; (index = atomic_fetch_add(&work->next, 1)) < work->count;)
        work->task(work->context, index, shift->worker);
    return NULL;
}

void parallel_for(Arena *arena, size_t count, size_t threads,
                  void (*task)(void *context, size_t index, Worker worker), void *context)
{
    Work work = {.task = task, .context = context, .count = count};
    Shift shifts[MOST_WORKERS] = {{.work = &work, .worker = {0, arena}}};
    bool spreads = count > 1 && !atomic_flag_test_and_set(&threads_in_use);
    threads = !spreads ? 1 : threads == EVERY_CORE ? core_count() : threads;
    size_t started = 1;
    for (; started < threads && started < count && started < MOST_WORKERS; started++) {
        Shift *shift = &shifts[started];
        *shift = (Shift){.work = &work, .worker = {started, &arenas_until_exit[started]}};
        if (pthread_create(&shift->thread, NULL, work_shift, shift) != 0)
            break;
    }
    work_shift(&shifts[0]);
    while (--started > 0)
        pthread_join(shifts[started].thread, NULL);
    if (spreads)
        atomic_flag_clear(&threads_in_use);
}
