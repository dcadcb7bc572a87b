#include "archive/source.h"

#include "archive/io.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The Java releases whose classes a multi-release jar may offer this VM. */
enum { NEWEST_RELEASE = 17, OLDEST_RELEASE = 9 };

/* O_NONBLOCK keeps a FIFO from hanging the open. */
#define OPEN_FLAGS (O_RDONLY | O_CLOEXEC | O_NONBLOCK)

static bool open_archive(struct source *source, const struct stat *status,
                         struct archive_error *error)
{
    if (!zip_open(&source->zip, source->fd, (uint64_t)status->st_size, error))
        return false;
    char magic[4];
    if (!archive_read_at(source->fd, 0, magic, sizeof magic, error))
        return false;
    source->kind = memcmp(magic, "JM\1\0", sizeof magic) == 0 ? SOURCE_JMOD : SOURCE_JAR;
    return source->kind == SOURCE_JMOD || manifest_read(&source->manifest, &source->zip, error);
}

bool source_open(struct source *source, const char *path, const struct stat *status,
                 struct archive_error *error)
{
    bool is_folder = S_ISDIR(status->st_mode);
    if (!is_folder && !S_ISREG(status->st_mode))
        return archive_fail(error, "it is neither a folder nor a regular file");

    *source = (struct source){.device = status->st_dev, .inode = status->st_ino};
    source->fd = open(path, is_folder ? O_PATH | O_CLOEXEC : OPEN_FLAGS);
    if (source->fd < 0)
        return archive_fail(error, "%m");
    source->path = strdup(path);
    if (!source->path)
        archive_fail(error, "out of memory");
    else if (is_folder || open_archive(source, status, error))
        return true;
    source_close(source);
    return false;
}

static int compare_entries(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* A folder that cannot be listed is just searched the slow way. */
void source_freeze(struct source *source)
{
    if (source->kind != SOURCE_FOLDER || source->top)
        return;
    struct dirent **top;
    int count = scandirat(source->fd, ".", &top, NULL, compare_entries);
    if (count >= 0) {
        source->top = top;
        source->top_count = (size_t)count;
    }
}

void source_close(struct source *source)
{
    for (size_t i = 0; i < source->top_count; i++)
        free(source->top[i]);
    free(source->top);
    manifest_free(&source->manifest);
    zip_close(&source->zip);
    close(source->fd);
    free(source->path);
}

const char *source_root(const struct source *source)
{
    return source->kind == SOURCE_JMOD ? "classes/" : "";
}

static bool leaves_folder(const char *name)
{
    return name[0] == '/' || !strncmp(name, "../", 3) || strstr(name, "/../");
}

static int compare_first_part(const void *name, const void *element)
{
    const char *entry = (*(struct dirent *const *)element)->d_name;
    size_t length = strcspn(name, "/");
    int order = strncmp(name, entry, length);
    return order ? order : -(entry[length] != '\0');
}

static bool may_hold(const struct source *source, const char *name)
{
    return !source->top ||
           bsearch(name, source->top, source->top_count, sizeof *source->top, compare_first_part);
}

static enum archive_status read_open_file(int fd, struct archive_file *file,
                                          struct archive_error *error)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
        return ARCHIVE_ABSENT;
    if (!archive_file_allocate(file, (uint64_t)status.st_size, error))
        return ARCHIVE_FAILED;
    if (archive_read_at(fd, 0, file->bytes, file->size, error))
        return ARCHIVE_OK;
    free(file->bytes);
    file->bytes = NULL;
    return ARCHIVE_FAILED;
}

static enum archive_status read_from_folder(const struct source *source, const char *name,
                                            struct archive_file *file, struct archive_error *error)
{
    if (!may_hold(source, name) || leaves_folder(name))
        return ARCHIVE_ABSENT;
    enum archive_status status = ARCHIVE_FAILED;
    int fd = openat(source->fd, name, OPEN_FLAGS);
    if (fd >= 0) {
        status = read_open_file(fd, file, error);
        close(fd);
    } else if (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG) {
        status = ARCHIVE_ABSENT;
    } else {
        archive_fail(error, "%m");
    }
    if (status == ARCHIVE_FAILED)
        archive_blame(error, "cannot read %s/%s", source->path, name);
    return status;
}

static const struct zip_entry *find_entry(const struct source *source, const char *name)
{
    int release = source->manifest.multi_release ? NEWEST_RELEASE : 0;
    for (; release >= OLDEST_RELEASE; release--) {
        char folder[32];
        snprintf(folder, sizeof folder, "META-INF/versions/%d/", release);
        const struct zip_entry *entry = zip_find(&source->zip, folder, name);
        if (entry)
            return entry;
    }
    return zip_find(&source->zip, source_root(source), name);
}

enum archive_status source_read(const struct source *source, const char *name,
                                struct archive_file *file, struct archive_error *error)
{
    *file = (struct archive_file){.source = source->path};
    if (source->kind == SOURCE_FOLDER)
        return read_from_folder(source, name, file, error);

    const struct zip_entry *entry = find_entry(source, name);
    if (!entry)
        return ARCHIVE_ABSENT;
    if (zip_read(&source->zip, entry, file, error))
        return ARCHIVE_OK;
    archive_blame(error, "cannot read %s", source->path);
    return ARCHIVE_FAILED;
}
