/* A library calls another's function through a slot that the loader fills, as one of its
 * relocations asks. This fills the slot again. */
#include "redirect.h"

#include <dlfcn.h>
#include <link.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct library {
    const struct link_map *map;
    uintptr_t sealed_start, sealed_end; /* the pages that the loader has made read-only again */
};

static uintptr_t page_of(uintptr_t address)
{
    return address & -(uintptr_t)getpagesize();
}

static void *pointer_to(uintptr_t address)
{
    return (void *)address; /* NOLINT(performance-no-int-to-ptr): the loader gives numbers */
}

static int find_sealed_pages(struct dl_phdr_info *module, size_t size, void *data)
{
    (void)size;
    struct library *library = data;
    if (module->dlpi_addr != library->map->l_addr)
        return 0;
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type == PT_GNU_RELRO) {
            library->sealed_start = page_of(module->dlpi_addr + segment->p_vaddr);
            library->sealed_end = page_of(module->dlpi_addr + segment->p_vaddr + segment->p_memsz);
        }
    }
    return 1;
}

static uintptr_t dynamic_value(const struct library *library, int tag)
{
    for (const ElfW(Dyn) *entry = library->map->l_ld; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    }
    return 0;
}

/* glibc adds the library's base to these addresses, and musl does not. */
static const void *dynamic_table(const struct library *library, int tag)
{
    uintptr_t address = dynamic_value(library, tag), base = library->map->l_addr;
    return pointer_to(address < base ? base + address : address);
}

static bool fill(const struct library *library, uintptr_t slot, void (*function)(void))
{
    bool is_sealed = slot >= library->sealed_start && slot < library->sealed_end;
    void *page = pointer_to(page_of(slot));
    if (is_sealed && mprotect(page, getpagesize(), PROT_READ | PROT_WRITE) != 0)
        return false;
    *(void (**)(void))pointer_to(slot) = function;
    if (is_sealed)
        mprotect(page, getpagesize(), PROT_READ);
    return true;
}

/* The two kinds of relocation begin alike. */
static bool fill_all(const struct library *library, int table_tag, int size_tag, bool has_addends,
                     const char *name, void (*function)(void))
{
    const ElfW(Sym) *symbols = dynamic_table(library, DT_SYMTAB);
    const char *names = dynamic_table(library, DT_STRTAB);
    const char *table = dynamic_table(library, table_tag);
    size_t size = dynamic_value(library, size_tag);
    size_t step = has_addends ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel));
    /* Most relocations name no symbol, and the linker has put those first. */
    size_t unnamed = table_tag == DT_JMPREL
                         ? 0
                         : dynamic_value(library, has_addends ? DT_RELACOUNT : DT_RELCOUNT);
    bool has_filled = false;
    for (size_t at = unnamed * step; at < size; at += step) {
        const ElfW(Rel) *relocation = (const void *)(table + at);
        uint64_t info = relocation->r_info;
        size_t symbol = sizeof(void *) == 8 ? ELF64_R_SYM(info) : ELF32_R_SYM(info);
        if (symbol && strcmp(names + symbols[symbol].st_name, name) == 0)
            has_filled |= fill(library, library->map->l_addr + relocation->r_offset, function);
    }
    return has_filled;
}

bool redirect(void *handle, const char *name, void (*replacement)(void))
{
    struct library library = {0};
    if (dlinfo(handle, RTLD_DI_LINKMAP, &library.map) != 0)
        return false;
    dl_iterate_phdr(find_sealed_pages, &library);

    bool calls_have_addends = dynamic_value(&library, DT_PLTREL) == DT_RELA;
    bool is_done =
        fill_all(&library, DT_JMPREL, DT_PLTRELSZ, calls_have_addends, name, replacement);
    is_done |= fill_all(&library, DT_RELA, DT_RELASZ, true, name, replacement);
    is_done |= fill_all(&library, DT_REL, DT_RELSZ, false, name, replacement);
    return is_done;
}
