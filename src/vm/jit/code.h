/* Compiled methods, and the heap that holds their machine code. Neither is ever changed or freed,
 * so any thread may look an address up without a lock. */
#ifndef VM_JIT_CODE_H
#define VM_JIT_CODE_H

#include "jit/ir.h"

/* A place where compiled code calls, and so where a stopped frame may be found. */
struct call_site {
    const struct inline_scope *scope;
    int32_t bci;
    uint32_t return_offset;
    uint32_t roots;  /* An index into code.roots. */
    bool is_guarded; /* Whether any handler covers it. */
};

struct jit_code {
    struct method *method;
    const uint8_t *start;
    uint32_t size;

    unsigned generation;
    atomic_int calls_left; /* Until it is compiled again, if the code counts them. */

    const struct call_site *sites; /* By ascending offset. */
    uint32_t site_count;

    /* Lists of the slots that hold references, each led by its length. The first `pinned_roots`
     * slots of the frame always do, and are in no list. */
    const uint32_t *roots;
    uint32_t pinned_roots;

    /* The offset of the handler for each entry of the exception table, and then that of the one
     * that unlocks a synchronized method; 0 where there is none. */
    const uint32_t *landings;
};

/* Machine code before it has a place. Each relocation is the offset of a 32-bit field that would
 * be right if the code stood at the very start of the heap. */
struct code_image {
    uint8_t *bytes;
    uint32_t size;
    const uint32_t *relocations;
    uint32_t relocation_count;
};

bool code_heap_init(void);
const uint8_t *code_heap_start(void);

/* Relocates the image and copies it to the heap. With a `code`, it fills in its address and size
 * and makes it known to code_at(). NULL if there is no room. */
const uint8_t *code_install(struct code_image *image, struct jit_code *code);

/* Zeroed memory that lives as long as the code does. */
void *code_data(size_t size);
void *code_data_copy(const void *bytes, size_t size);

/* Both take a return address of compiled code. */
const struct jit_code *code_at(const uint8_t *address);
const struct call_site *code_site(const struct jit_code *code, const uint8_t *address);

#endif
