/* A runtime that the program links serves every module. Otherwise each plug-in brings one that only
 * it can see, and Python packages often bring a copy each, so we ask module by module. Answers are
 * kept by module and not by call site: the first is given on the thread that begins a region, and
 * its workers then never need the loader's lock, which a constructor's thread would be holding. */
#include "runtime.h"

#include "account.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#define RUNTIME_NAME(name) #name,
static const char *const entry_names[] = {RUNTIME_ENTRIES(RUNTIME_NAME)};

struct module {
    struct module *next;
    struct extent code;
    struct runtime runtime;
};

struct search {
    uintptr_t address;
    struct extent found;
};

static _Atomic(struct module *) modules;

_Atomic(const struct runtime *) global_runtime;
_Atomic bool tool_is_attached, has_gcc_tasks;
PER_THREAD bool is_forking_for_gcc;

static int find_segment(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    struct search *search = data;
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        uintptr_t start = info->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && search->address - start < segment->p_memsz) {
            search->found = (struct extent){start, segment->p_memsz, info->dlpi_name};
            return 1;
        }
    }
    return 0;
}

struct extent extent_of(const void *code)
{
    struct search search = {(uintptr_t)code, {(uintptr_t)code, 1, ""}};
    dl_iterate_phdr(find_segment, &search);
    return search.found;
}

static const void *module_base(const void *address)
{
    Dl_info info;
    return address && dladdr(address, &info) ? info.dli_fbase : NULL;
}

/* Looks where the dynamic linker does: among the global modules, then in the module's own. */
static void bind_entries(struct runtime *runtime, void *handle)
{
    for (int i = 0; i < ENTRY_COUNT; i++) {
        void *address = dlsym(RTLD_NEXT, entry_names[i]);
        if (!address && handle)
            address = dlsym(handle, entry_names[i]);
        runtime->entries[i] = (void (*)(void))address;
    }
    const void *base = module_base(runtime->entries[ENTRY_GOMP_parallel]);
    runtime->is_libomp = base && base == module_base(runtime->entries[ENTRY___kmpc_omp_task_alloc]);
    dlerror();
}

/* The handle is never closed. That keeps the module loaded, so its addresses keep their meaning. */
static const struct module *add_module(const void *code)
{
    struct module *module = calloc(1, sizeof *module);
    if (!module)
        return NULL;
    module->code = extent_of(code);
    const char *path = module->code.path;
    bind_entries(&module->runtime, *path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL);

    module->next = modules;
    while (!atomic_compare_exchange_weak(&modules, &module->next, module))
        continue;
    return module;
}

static const struct module *known_module(const void *code)
{
    const struct module *module = modules;
    while (module && !extent_holds(&module->code, code))
        module = module->next;
    return module;
}

static bool serves(const struct module *module, enum entry entry)
{
    return module && module->runtime.entries[entry];
}

static bool is_own_code(const void *code)
{
    extern const char __ehdr_start[] __attribute__((visibility("hidden")));
    extern const char _etext[] __attribute__((visibility("hidden")));
    return (const char *)code >= __ehdr_start && (const char *)code < _etext;
}

/* After a tail call, `code` is in whoever called the function that made it: often in this adapter,
 * and perhaps in a module with no runtime. The construct that is running knows better. */
static const struct module *choose_module(const void *code, enum entry entry)
{
    const struct module *module = NULL;
    if (!is_own_code(code)) {
        module = known_module(code);
        if (!module)
            module = add_module(code);
    }
    if (serves(module, entry))
        return module;

    const struct construct *running = running_construct();
    module = running ? known_module(running->key.function) : NULL;
    if (serves(module, entry))
        return module;

    for (module = modules; module && !serves(module, entry); module = module->next)
        continue;
    return module;
}

struct census {
    int skip;
    const void *code;
};

static int find_nth_module(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    struct census *census = data;
    census->code = info->dlpi_phdr;
    return census->skip-- == 0;
}

/* The last resort, for a tail call that is the first that we see of its plug-in. */
static const struct module *any_module(enum entry entry)
{
    for (int i = 0;; i++) {
        struct census census = {.skip = i};
        if (!dl_iterate_phdr(find_nth_module, &census))
            return NULL;
        const struct module *module = is_own_code(census.code) ? NULL : add_module(census.code);
        if (serves(module, entry))
            return module;
    }
}

static const struct runtime *find_global_runtime(void)
{
    const struct runtime *none = NULL;
    struct runtime *runtime = global_runtime ? NULL : calloc(1, sizeof *runtime);
    if (runtime) {
        bind_entries(runtime, NULL);
        if (!atomic_compare_exchange_strong(&global_runtime, &none, runtime))
            free(runtime);
    }
    return global_runtime;
}

static const struct runtime *find_local_runtime(const void *code, enum entry entry)
{
    const struct module *module = choose_module(code, entry);
    if (!module)
        module = any_module(entry);
    if (!module) {
        fprintf(stderr, "rt-timing: the program calls %s, which no loaded OpenMP runtime has\n",
                entry_names[entry]);
        _exit(127);
    }
    return &module->runtime;
}

const struct runtime *find_runtime(const void *code, enum entry entry)
{
    const struct module *module = known_module(code);
    if (serves(module, entry))
        return &module->runtime;

    int saved_errno = errno;
    allocating++;
    const struct runtime *runtime = find_global_runtime();
    if (!runtime || !runtime->entries[entry])
        runtime = find_local_runtime(code, entry);
    allocating--;
    errno = saved_errno;
    return runtime;
}
