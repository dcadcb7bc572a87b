/* Where class files come from: folders, jars and jmods, and the class path that lists them.
 * This module knows nothing of the rest of the VM. A class path never changes once it is open,
 * so any number of threads may read from it with no lock. */
#ifndef VM_ARCHIVE_ARCHIVE_H
#define VM_ARCHIVE_ARCHIVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Input past these limits is refused before any memory is spent on it. */
#define ARCHIVE_MAX_FILE_BYTES ((size_t)256 << 20)
#define ARCHIVE_MAX_DIRECTORY_BYTES ((size_t)512 << 20)

enum archive_status { ARCHIVE_OK, ARCHIVE_ABSENT, ARCHIVE_FAILED };

/* One line that names the file and the cause. */
struct archive_error {
    char message[1024];
};

struct archive_file {
    uint8_t *bytes; /* The caller frees it. A NUL follows the last byte. */
    size_t size;
    const char *source; /* The folder or archive that held it; lives as long as the class path. */
};

struct class_path;

/* Opens a list of folders, jars, jmods and `folder/ *` wildcards, separated by colons, and whatever
 * the jars' Class-Path attributes add. As with `java`, an empty item is the current folder and an
 * item that does not exist is left out. Returns NULL only when out of memory. */
struct class_path *class_path_open(const char *list);

/* Opens the class path of `-jar`, and stores the manifest's Main-Class, with dots, in `main_class`
 * for the caller to free. Returns NULL with the launcher's whole message in `error`. */
struct class_path *class_path_open_jar(const char *jar, char **main_class,
                                       struct archive_error *error);

/* Promises that nothing will be added at the top level of the path's folders, so that a name in a
 * package that they lack costs no system call. Call it before other threads see the path. */
void class_path_freeze(struct class_path *path);

void class_path_close(struct class_path *path);

/* Why an item that exists was left out, such as a corrupt archive; NULL past the last one. */
const char *class_path_problem(const struct class_path *path, size_t index);

/* Reads the first file of a name such as "java/lang/Object.class". Sets `error` on failure. */
enum archive_status class_path_read(const struct class_path *path, const char *name,
                                    struct archive_file *file, struct archive_error *error);

/* The same for a class name such as "java/lang/Object", in modified UTF-8. */
enum archive_status class_path_read_class(const struct class_path *path, const char *class_name,
                                          struct archive_file *file, struct archive_error *error);

/* Returns false to stop. `class_name` has slashes and no suffix, and lasts only for the call. */
typedef bool class_path_visitor(const char *class_name, void *context);

/* Visits once each class of the items that the user listed, in a fixed order. It leaves out
 * module-info, META-INF, and the jars that a Class-Path attribute added. */
enum archive_status class_path_each_class(const struct class_path *path, class_path_visitor *visit,
                                          void *context, struct archive_error *error);

#endif
