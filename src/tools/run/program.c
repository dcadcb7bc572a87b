#include "run/program.h"

#include "support.h"

#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* The file that the name would run, or NULL. The caller frees it. */
static char *find_program(const char *name)
{
    if (strchr(name, '/'))
        return must(strdup(name));
    const char *folders = getenv("PATH");
    for (const char *folder = folders ? folders : "/bin:/usr/bin";; folder++) {
        int length = (int)strcspn(folder, ":");
        char *path = new_text("%.*s%s%s", length, folder, length ? "/" : "", name);
        struct stat status;
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0)
            return path;
        free(path);
        folder += length;
        if (!*folder)
            return NULL;
    }
}

static bool read_elf_header(int file, ElfW(Ehdr) * header)
{
    return pread(file, header, sizeof *header, 0) == sizeof *header &&
           memcmp(header->e_ident, ELFMAG, SELFMAG) == 0;
}

static bool has_loader(int file, const ElfW(Ehdr) * header)
{
    ElfW(Phdr) segment;
    for (int i = 0; i < header->e_phnum; i++) {
        off_t offset = (off_t)(header->e_phoff + i * sizeof segment);
        if (pread(file, &segment, sizeof segment, offset) == sizeof segment &&
            segment.p_type == PT_INTERP)
            return true;
    }
    return false;
}

static bool changes_identity(int file)
{
    struct stat status;
    return fstat(file, &status) == 0 && ((status.st_mode & S_ISUID && status.st_uid != getuid()) ||
                                         (status.st_mode & S_ISGID && status.st_gid != getgid()));
}

static const char *compare_files(int program, int library)
{
    ElfW(Ehdr) header, library_header;
    if (!read_elf_header(program, &header) || !read_elf_header(library, &library_header))
        return NULL;
    if (header.e_ident[EI_CLASS] != library_header.e_ident[EI_CLASS] ||
        header.e_machine != library_header.e_machine)
        return "is built for another architecture than the adapter";
    if (!has_loader(program, &header))
        return "is a static binary, which cannot load the adapter; link it dynamically";
    return changes_identity(program) ? "is setuid or setgid, and so ignores LD_PRELOAD" : NULL;
}

static int open_program(const char *name)
{
    char *path = find_program(name);
    int file = path ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    free(path);
    return file;
}

const char *preload_obstacle(const char *program, const char *library)
{
    int program_file = open_program(program);
    if (program_file < 0)
        return NULL;
    const char *obstacle = NULL;
    int library_file = open(library, O_RDONLY | O_CLOEXEC);
    if (library_file >= 0) {
        obstacle = compare_files(program_file, library_file);
        close(library_file);
    }
    close(program_file);
    return obstacle;
}

bool program_uses_library(const char *program)
{
    static const char shared_mark[] = "librt-timing.so", static_mark[] = "RT_TIMING_SUBSYSTEMS";
    int file = open_program(program);
    if (file < 0)
        return false;
    ElfW(Ehdr) header;
    size_t size = read_elf_header(file, &header) ? (size_t)lseek(file, 0, SEEK_END) : 0;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (bytes == MAP_FAILED)
        return false;
    bool uses = memmem(bytes, size, shared_mark, strlen(shared_mark)) ||
                memmem(bytes, size, static_mark, strlen(static_mark));
    munmap(bytes, size);
    return uses;
}

static bool is_named(const char *path, const char *prefix)
{
    const char *slash = strrchr(path, '/');
    return strncmp(slash ? slash + 1 : path, prefix, strlen(prefix)) == 0;
}

/* The letters of -c and -m end Python's options, and those of -W and -X take a value. */
static char isolating_flag_among(char *const *words)
{
    for (; *words && (*words)[0] == '-' && (*words)[1] && (*words)[1] != '-'; words++) {
        const char *letter = *words + strcspn(*words, "IEScmWX");
        if (*letter && strchr("IES", *letter))
            return *letter;
        if (*letter == 'c' || *letter == 'm')
            return 0;
        words += *letter && !letter[1] && words[1];
    }
    return 0;
}

char python_isolating_flag(char *const *command)
{
    enum { LINE_SIZE = 256 }; /* the kernel's limit */
    char line[LINE_SIZE] = "", *words[LINE_SIZE / 2 + 1] = {0}, *rest = NULL;
    int file = open_program(command[0]);
    bool is_script =
        file >= 0 && pread(file, line, sizeof line - 1, 0) > 2 && strncmp(line, "#!", 2) == 0;
    if (file >= 0)
        close(file);
    line[strcspn(line, "\r\n")] = '\0';
    for (int i = 0; is_script && (words[i] = strtok_r(i ? NULL : line + 2, " \t", &rest)); i++)
        continue;
    for (char **word = words; *word; word++)
        if (is_named(*word, "python"))
            return isolating_flag_among(word + 1);
    return is_named(command[0], "python") ? isolating_flag_among(command + 1) : 0;
}
