#include "util/list.h"

#include "util/memory.h"

#include <stdlib.h>

void list_add(struct list *list, void *item)
{
    if (list->count == list->capacity) {
        list->capacity = list->capacity ? list->capacity * 2 : 16;
        list->items = vm_realloc(list->items, list->capacity, sizeof *list->items);
    }
    list->items[list->count++] = item;
}

void list_free(struct list *list)
{
    free(list->items);
    *list = (struct list){0};
}
