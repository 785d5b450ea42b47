/* A hint to the host about large blocks of memory. */
#ifndef GCNSIM_BASE_PAGES_H
#define GCNSIM_BASE_PAGES_H

#include <stdint.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

/* With small pages, a large arena or a framebuffer loses much time to faults and TLB misses. */
static inline void prefer_huge_pages(void *memory, size_t size)
{
    const size_t padding = -(uintptr_t)memory % HUGE_PAGE;
    if (size >= padding + HUGE_PAGE)
        madvise((char *)memory + padding, (size - padding) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

#endif
