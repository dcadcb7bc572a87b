/* Opens the input as a class path item and as the jar of -jar, and reads every class in it. */
#include "target.h"

#include "archive/archive.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static bool read_class(const char *name, void *path)
{
    struct archive_file file;
    struct archive_error error = {""};
    enum archive_status status = class_path_read_class(path, name, &file, &error);
    if (status == ARCHIVE_OK ? file.bytes[file.size] : status == ARCHIVE_FAILED && !*error.message)
        abort();
    if (status == ARCHIVE_OK)
        free(file.bytes);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    int fd = memfd_create("archive", MFD_CLOEXEC);
    if (fd < 0 || write(fd, bytes, size) != (ssize_t)size)
        abort();
    char name[32];
    snprintf(name, sizeof name, "/proc/self/fd/%d", fd);

    struct archive_error error;
    struct class_path *path = class_path_open(name);
    if (!path || class_path_each_class(path, read_class, path, &error) != ARCHIVE_OK)
        abort();
    class_path_close(path);

    char *main_class = NULL;
    class_path_close(class_path_open_jar(name, &main_class, &error));
    free(main_class);
    close(fd);
    return 0;
}
