/* Finds a function in its module's symbol table. The dynamic linker knows only the exported ones,
 * and task functions are mostly static, so the table is read from the module's file.
 *
 * The file may have changed since it was loaded, and the loader never looked at its sections: no
 * offset or size in it is trusted. It is read, not mapped, so that truncation raises no signal. */
#include "platform/unix.h"

#if RTT_LINUX && !RTT_MINIMAL

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

struct symbols_entry {
    uintptr_t start; /* from the module's load address */
    size_t size;
    const char *name;
    bool is_local;
    bool is_ambiguous; /* another function of the module has this name */
};

struct symbols_table {
    struct symbols_entry *functions; /* by address */
    size_t count;
    char *names;
};

struct elf_file {
    int descriptor;
    uint64_t size;
    bool out_of_memory;
};

/* On the report thread, the steps that use the descriptor run where the host cannot close it. */
struct elf_step {
    struct elf_file *file;
    const char *path;
    char *bytes;
    uint64_t offset, size;
};

static int elf_open(void *data)
{
    const struct elf_step *step = data;
    struct stat status;
    int descriptor = open(step->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor >= 0 && fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
        step->file->size = status.st_size;
    return descriptor;
}

/* Returns whether it could read all. */
static int elf_fill(void *data)
{
    const struct elf_step *step = data;
    for (size_t done = 0; done < step->size;) {
        ssize_t got = pread(step->file->descriptor, step->bytes + done, step->size - done,
                            (off_t)(step->offset + done));
        if (got <= 0)
            return false;
        done += got;
    }
    return true;
}

static int elf_close(void *file)
{
    return close(((const struct elf_file *)file)->descriptor);
}

/* A copy of part of the file, with a zero byte after it, or NULL. */
static void *elf_read(struct elf_file *file, uint64_t offset, uint64_t size)
{
    if (offset > file->size || size > file->size - offset || size >= SIZE_MAX)
        return NULL;
    char *bytes = calloc(1, size + 1);
    if (!bytes) {
        file->out_of_memory = true;
        return NULL;
    }
    if (rtt_with_table(rtt_lent_table(), elf_fill,
                       &(struct elf_step){file, NULL, bytes, offset, size}))
        return bytes;
    free(bytes);
    return NULL;
}

static bool elf_equals(struct elf_file *file, uint64_t offset, const void *memory, size_t size)
{
    void *bytes = elf_read(file, offset, size);
    bool equal = bytes && memcmp(bytes, memory, size) == 0;
    free(bytes);
    return equal;
}

/* Whether those bytes, counted from the load address, are in one of the module's segments. */
static bool elf_module_holds(const struct dl_phdr_info *module, uintptr_t offset, size_t size)
{
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && size <= segment->p_memsz &&
            offset - segment->p_vaddr <= segment->p_memsz - size)
            return true;
    }
    return false;
}

/* The notes hold the build id, which tells a rebuilt file from the loaded one. */
static bool elf_is_module(struct elf_file *file, const ElfW(Ehdr) * header,
                          const struct dl_phdr_info *module)
{
    if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        !elf_equals(file, header->e_phoff, module->dlpi_phdr,
                    module->dlpi_phnum * sizeof(ElfW(Phdr))))
        return false;
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *note = &module->dlpi_phdr[i];
        if (note->p_type == PT_NOTE && elf_module_holds(module, note->p_vaddr, note->p_filesz) &&
            !elf_equals(file, note->p_offset, (const void *)(module->dlpi_addr + note->p_vaddr),
                        note->p_filesz))
            return false;
    }
    return true;
}

/* The full table, or in a stripped file that of the exported symbols. */
static const ElfW(Shdr) * elf_choose_table(const ElfW(Shdr) * sections, size_t count)
{
    const ElfW(Shdr) *chosen = NULL;
    for (const ElfW(Shdr) *section = sections; section < sections + count; section++) {
        if (section->sh_entsize != sizeof(ElfW(Sym)) || section->sh_link >= count)
            continue;
        if (section->sh_type == SHT_SYMTAB)
            return section;
        if (section->sh_type == SHT_DYNSYM)
            chosen = section;
    }
    return chosen;
}

static void elf_keep_functions(struct symbols_table *symbols, const ElfW(Sym) * table, size_t count,
                               size_t names_size)
{
    for (const ElfW(Sym) *entry = table; entry < table + count; entry++) {
        if (ELF64_ST_TYPE(entry->st_info) != STT_FUNC || entry->st_value == 0 ||
            entry->st_name >= names_size || symbols->names[entry->st_name] == '\0')
            continue;
        symbols->functions[symbols->count++] = (struct symbols_entry){
            .start = entry->st_value,
            .size = entry->st_size,
            .name = symbols->names + entry->st_name,
            .is_local = ELF64_ST_BIND(entry->st_info) == STB_LOCAL,
        };
    }
}

static void elf_read_table(struct elf_file *file, struct symbols_table *symbols,
                           const ElfW(Shdr) * table, const ElfW(Shdr) * names)
{
    ElfW(Sym) *entries = elf_read(file, table->sh_offset, table->sh_size);
    symbols->names = elf_read(file, names->sh_offset, names->sh_size);
    size_t count = table->sh_size / sizeof *entries;
    if (entries && symbols->names && count > 0) {
        symbols->functions = calloc(count, sizeof *symbols->functions);
        if (symbols->functions)
            elf_keep_functions(symbols, entries, count, names->sh_size);
        else
            file->out_of_memory = true;
    }
    free(entries);
}

static void elf_read_sections(struct elf_file *file, struct symbols_table *symbols,
                              const ElfW(Ehdr) * header)
{
    if (header->e_shentsize != sizeof(ElfW(Shdr)))
        return;
    ElfW(Shdr) *sections = elf_read(file, header->e_shoff, header->e_shnum * sizeof *sections);
    const ElfW(Shdr) *table = sections ? elf_choose_table(sections, header->e_shnum) : NULL;
    if (table)
        elf_read_table(file, symbols, table, &sections[table->sh_link]);
    free(sections);
}

static int symbol_name_order(const void *left, const void *right)
{
    const struct symbols_entry *a = left, *b = right;
    return strcmp(a->name, b->name);
}

/* Of several names for one function, the last is used: a global one, and the same on every run. */
static int symbol_address_order(const void *left, const void *right)
{
    const struct symbols_entry *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    if (a->is_local != b->is_local)
        return a->is_local ? -1 : 1;
    return strcmp(a->name, b->name);
}

static void symbols_arrange(struct symbols_table *symbols)
{
    struct symbols_entry *all = symbols->functions;
    if (symbols->count == 0)
        return;
    qsort(all, symbols->count, sizeof *all, symbol_name_order);
    for (size_t i = 1; i < symbols->count; i++) {
        if (strcmp(all[i - 1].name, all[i].name) == 0)
            all[i - 1].is_ambiguous = all[i].is_ambiguous = true;
    }
    qsort(all, symbols->count, sizeof *all, symbol_address_order);
}

static void symbols_free(struct symbols_table *symbols)
{
    free(symbols->functions);
    free(symbols->names);
    *symbols = (struct symbols_table){0};
}

/* False only when memory runs out. A file that is missing, damaged, or not the one that was loaded
 * gives an empty table. */
static bool symbols_read(struct symbols_table *symbols, const char *path,
                         const struct dl_phdr_info *module)
{
    *symbols = (struct symbols_table){0};
    struct elf_file file = {0};
    file.descriptor =
        rtt_with_table(rtt_lent_table(), elf_open, &(struct elf_step){.file = &file, .path = path});
    if (file.descriptor < 0)
        return true;

    ElfW(Ehdr) *header = elf_read(&file, 0, sizeof *header);
    if (header && elf_is_module(&file, header, module))
        elf_read_sections(&file, symbols, header);
    free(header);
    rtt_with_table(rtt_lent_table(), elf_close, &file);

    if (file.out_of_memory)
        symbols_free(symbols);
    symbols_arrange(symbols);
    return !file.out_of_memory;
}

/* The function that holds that offset, or NULL. */
static const struct symbols_entry *symbols_find(const struct symbols_table *symbols,
                                                uintptr_t offset)
{
    size_t low = 0, high = symbols->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (symbols->functions[middle].start <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0)
        return NULL;
    const struct symbols_entry *symbol = &symbols->functions[low - 1];
    return offset == symbol->start || offset - symbol->start < symbol->size ? symbol : NULL;
}

/* The list only grows, at its head, so there is no lock for a fork to inherit. Two threads may add
 * the same module; that only wastes it. */
struct symbols_module {
    struct symbols_module *next;
    uintptr_t base;
    bool is_program;
    struct symbols_table symbols;
    char path[];
};

static _Atomic(struct symbols_module *) symbols_modules;

static const struct symbols_module *symbols_add_module(const struct dl_phdr_info *info,
                                                       bool is_program)
{
    const char *path = is_program ? "/proc/self/exe" : info->dlpi_name;
    size_t size = is_program ? PATH_MAX : strlen(path) + 1;
    struct symbols_module *module = calloc(1, sizeof *module + size);
    if (!module || !symbols_read(&module->symbols, path, info)) {
        free(module);
        return NULL;
    }
    module->base = info->dlpi_addr;
    module->is_program = is_program;
    if (!is_program || readlink(path, module->path, size - 1) <= 0)
        memcpy(module->path, path, strlen(path));
    module->next = symbols_modules;
    while (!atomic_compare_exchange_weak(&symbols_modules, &module->next, module))
        continue;
    return module;
}

static const struct symbols_module *symbols_module_for(const struct dl_phdr_info *info)
{
    bool is_program = (uintptr_t)info->dlpi_phdr == getauxval(AT_PHDR);
    for (const struct symbols_module *module = symbols_modules; module; module = module->next) {
        if (module->base == info->dlpi_addr &&
            (is_program ? module->is_program : strcmp(module->path, info->dlpi_name) == 0))
            return module;
    }
    return symbols_add_module(info, is_program);
}

struct symbols_search {
    uintptr_t address;
    const struct symbols_module *found;
    bool out_of_memory;
};

/* The table is read in here, since the module cannot be unloaded until this returns. */
static int symbols_visit_module(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    struct symbols_search *search = data;
    if (!elf_module_holds(info, search->address - info->dlpi_addr, 1))
        return 0;
    search->found = symbols_module_for(info);
    search->out_of_memory = !search->found;
    return 1;
}

bool rtt_find_function(uintptr_t address, struct rtt_place *place)
{
    struct symbols_search search = {.address = address};
    int saved = errno, cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    dl_iterate_phdr(symbols_visit_module, &search);
    pthread_setcancelstate(cancel_state, NULL);
    errno = saved;

    *place = (struct rtt_place){0};
    const struct symbols_module *module = search.found;
    if (!module)
        return !search.out_of_memory;
    place->module = module->path;
    place->offset = address - module->base;
    const struct symbols_entry *symbol = symbols_find(&module->symbols, place->offset);
    if (symbol) {
        place->symbol = symbol->name;
        place->past_symbol = place->offset - symbol->start;
        place->is_ambiguous = symbol->is_ambiguous;
        place->is_private = symbol->is_local && !module->is_program;
    }
    return true;
}

#endif
