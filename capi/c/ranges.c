/* The table of adopted ranges, and its lock. */

#include <string.h>
#include <sys/syscall.h>

#include "adoption.h"

#ifdef __x86_64__

struct table gompi_table;

static struct range *table_end(void) { return gompi_table.ranges + __atomic_load_n(&gompi_table.count, __ATOMIC_RELAXED); }

/* Returns the first range that ends after the address. */
static struct range *after(word address)
{
    struct range *low = gompi_table.ranges, *high = table_end();

    while (low < high) {
        struct range *middle = low + (high - low) / 2;
        if (middle->end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

bool gompi_may_be_adopted(word start, word end)
{
    uint32_t version = __atomic_load_n(&gompi_table.version, __ATOMIC_ACQUIRE);
    struct range *range = after(start);
    bool overlaps = range < table_end() && range->start < end;

    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return start < end && (overlaps || version & 1 || version != __atomic_load_n(&gompi_table.version, __ATOMIC_RELAXED));
}

/* Blocks all signals, since a handler may unmap or fork too, and returns those that were blocked. */
uint64_t gompi_lock_table(void)
{
    uint64_t all = -1, signals = 0;

    KERNEL(SYS_rt_sigprocmask, SIG_SETMASK, &all, &signals, sizeof all);
    while (__atomic_fetch_or(&gompi_table.version, 1, __ATOMIC_ACQUIRE) & 1)
        KERNEL(SYS_nanosleep, &(struct timespec){.tv_nsec = 20000});
    return signals;
}

static bool continues(const struct range *a, const struct range *b)
{
    return a->end == b->start && a->protection == b->protection && a->dont_fork == b->dont_fork && a->wipe_on_fork == b->wipe_on_fork;
}

/* Joins neighbours that are alike. */
void gompi_unlock_table(uint64_t signals)
{
    int kept = 0;

    for (struct range *range = gompi_table.ranges; range < table_end(); range++) {
        if (kept > 0 && continues(&gompi_table.ranges[kept - 1], range))
            gompi_table.ranges[kept - 1].end = range->end;
        else
            gompi_table.ranges[kept++] = *range;
    }
    gompi_table.count = kept;
    __atomic_add_fetch(&gompi_table.version, 1, __ATOMIC_RELEASE);
    KERNEL(SYS_rt_sigprocmask, SIG_SETMASK, &signals, NULL, sizeof signals);
}

void gompi_insert(struct range range)
{
    struct range *next = after(range.start);

    memmove(next + 1, next, (size_t)(table_end() - next) * sizeof *next);
    *next = range;
    gompi_table.count++;
}

void gompi_remove(struct range *first, struct range *last)
{
    memmove(first, last, (size_t)(table_end() - last) * sizeof *last);
    gompi_table.count -= (int)(last - first);
    gompi_table.releases += first != last;
}

static bool split(word address)
{
    struct range *range = after(address);

    if (range == table_end() || range->start >= address)
        return true;
    if (gompi_table.count == MAX_RANGES)
        return false;
    struct range rest = *range;
    rest.start = range->end = address;
    gompi_insert(rest);
    return true;
}

bool gompi_isolate(word start, word end, struct range **first, struct range **last)
{
    if (!split(start) || !split(end))
        return false;
    *first = after(start);
    *last = after(end);
    return true;
}

#endif
