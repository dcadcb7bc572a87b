#include "kmp-code.h"

#include "runtime.h"

#include <stdlib.h>

#ifdef __x86_64__
enum { IS_X86_64 = true };
#else
enum { IS_X86_64 = false };
#endif

enum { CALL_SIZE = 5, LEA_SIZE = 6 };

typedef const unsigned char *address;

bool is_outlined(const char *name)
{
    return name && (strstr(name, ".omp_outlined") || strstr(name, ".omp_task_entry"));
}

static const char *name_of(address code)
{
    const char *name = rt_timing_function_name((rt_timing_function)code);
    return name ? name : "";
}

/* Less a last " (module)" or " (module+0x1a40)". */
static size_t symbol_length(const char *name)
{
    const char *open = strrchr(name, '(');
    bool has_module =
        open && open > name && open[-1] == ' ' && strcspn(open, ")") + 1 == strlen(open);
    return has_module ? (size_t)(open - 1 - name) : strlen(name);
}

/* Where the symbol that holds the address starts; with no symbol, where its module does. */
static address start_of(address code)
{
    while (strstr(name_of(code), "." NAMED_PLACE "."))
        code--;
    const char *name = name_of(code);
    const char *offset = memmem(name, symbol_length(name), "+0x", strlen("+0x"));
    return offset ? code - strtoull(offset + 1, NULL, 16) : code;
}

static struct function function_around(address code)
{
    struct extent segment = extent_of(code);
    address start = start_of(code), outside = (address)(segment.start + segment.size);
    if (!extent_holds(&segment, start) || strstr(name_of(start), "+0x0"))
        return (struct function){0};
    while (outside - code > 1) {
        address middle = code + (outside - code) / 2;
        *(start_of(middle) == start ? &code : &outside) = middle;
    }
    return (struct function){start, outside, name_of(start), symbol_length(name_of(start))};
}

static int32_t read_int32(address at)
{
    int32_t value;
    memcpy(&value, at, sizeof value);
    return value;
}

/* The address that these bytes put in a register, if they are a lea from %rip or the mov of a
 * constant; else NULL. They may be the middle of an instruction, which then gives nonsense. */
static address address_loaded(address at)
{
    enum { LEA = 0x8d, MODE_MASK = 0xc7, FROM_RIP = 0x05, MOV_MASK = 0xf8, MOV = 0xb8 };
    if (IS_X86_64 && at[0] == LEA && (at[1] & MODE_MASK) == FROM_RIP)
        return at + LEA_SIZE + read_int32(at + 2);
    if (IS_X86_64 && (at[0] & MOV_MASK) == MOV)
        return (address)(uintptr_t)(uint32_t)read_int32(at + 1);
    return NULL;
}

static address address_called(address at)
{
    enum { CALL = 0xe8 };
    return IS_X86_64 && at[0] == CALL ? at + CALL_SIZE + read_int32(at + 1) : NULL;
}

/* The last place between the two that loads the address of `code`, or NULL. */
static address last_load(address from, address to, address code)
{
    for (ptrdiff_t at = to - from - LEA_SIZE; IS_X86_64 && at >= 0; at--) {
        if (address_loaded(from + at) == code)
            return from + at;
    }
    return NULL;
}

/* A function that ends in a directive jumps to libomp, and the place is then in its caller. But
 * clang puts outlined code after the function that it came from. */
struct function function_that_starts(const void *code, const void *place)
{
    struct function caller = function_around((address)place - 1);
    if (code == place || last_load(caller.start, caller.end, code))
        return caller;
    address load = last_load((address)extent_of(code).start, code, code);
    return load ? function_around(load) : caller;
}

/* The length of ";file;function;" in ";file;function;line;column;;". */
static size_t owner_length(const char *source)
{
    size_t length = strlen(source);
    for (int marks = 0; length > 0 && marks < 4;)
        marks += source[--length] == ';';
    return length + 1;
}

/* Whose directive the code that follows is, going by the location that the address may point to. */
static bool is_same_owner(address loaded, const struct kmp_location *own, const struct extent *data,
                          const struct extent *texts, bool was_same)
{
    const struct kmp_location *other = (const void *)loaded;
    size_t length = owner_length(own->source);
    if ((uintptr_t)loaded % _Alignof(struct kmp_location) || !extent_holds(data, other) ||
        !extent_holds(data, loaded + sizeof *other - 1) || !extent_holds(texts, other->source) ||
        other->source[0] != ';')
        return was_same;
    return extent_holds(texts, other->source + length) &&
           memcmp(other->source, own->source, length) == 0;
}

/* clang emits a function's outlined code in the order of the source. */
int count_outlined_before(const struct function *function, const void *code,
                          const struct kmp_location *location)
{
    bool has_source = location && location->source, is_own = true;
    struct extent segment = extent_of(code), data = extent_of(location),
                  texts = extent_of(has_source ? location->source : NULL);
    address *earlier = NULL;
    int count = 0;
    for (address at = function->start; function->end - at >= LEA_SIZE; at++) {
        address loaded = address_loaded(at);
        if (loaded && has_source)
            is_own = is_same_owner(loaded, location, &data, &texts, is_own);
        bool is_new = is_own && extent_holds(&segment, loaded) && loaded < (address)code &&
                      is_outlined(name_of(loaded)) && start_of(loaded) == loaded;
        for (int i = 0; is_new && i < count; i++)
            is_new = earlier[i] != loaded;
        address *longer = is_new ? realloc(earlier, (count + 1) * sizeof *earlier) : NULL;
        if (longer) {
            earlier = longer;
            earlier[count++] = loaded;
        }
    }
    free(earlier);
    return count;
}

int count_calls_before(const struct function *function, const void *place)
{
    address call = (address)place - CALL_SIZE;
    address called = function->start && call >= function->start ? address_called(call) : NULL;
    int count = 0;
    for (address at = function->start; called && at < call; at++)
        count += address_called(at) == called;
    return count;
}
