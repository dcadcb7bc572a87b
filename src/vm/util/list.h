/* A growing array of pointers. */
#ifndef VM_UTIL_LIST_H
#define VM_UTIL_LIST_H

#include <stddef.h>

/* All zeroes is an empty list. */
struct list {
    void **items;
    size_t count;
    size_t capacity;
};

void list_add(struct list *list, void *item);
void list_free(struct list *list);

#endif
