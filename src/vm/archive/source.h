/* One item of a class path: a folder, a jar or a jmod. */
#ifndef VM_ARCHIVE_SOURCE_H
#define VM_ARCHIVE_SOURCE_H

#include "archive/manifest.h"

#include <dirent.h>
#include <sys/stat.h>

enum source_kind { SOURCE_FOLDER, SOURCE_JAR, SOURCE_JMOD };

struct source {
    enum source_kind kind;
    char *path;
    int fd;
    dev_t device;
    ino_t inode;
    bool listed;         /* By the user, not only by a Class-Path attribute. */
    struct dirent **top; /* What a frozen folder holds, sorted; else NULL. */
    size_t top_count;
    struct zip zip;
    struct manifest manifest;
};

struct class_path {
    struct source *sources;
    size_t source_count;
    char **problems;
    size_t problem_count;
    bool out_of_memory;
};

/* On failure the message gives the cause alone. */
bool source_open(struct source *source, const char *path, const struct stat *status,
                 struct archive_error *error);
void source_freeze(struct source *source);
void source_close(struct source *source);

/* The folder of an archive in which its classes lie. */
const char *source_root(const struct source *source);

enum archive_status source_read(const struct source *source, const char *name,
                                struct archive_file *file, struct archive_error *error);

#endif
