#ifndef VM_ARCHIVE_MANIFEST_H
#define VM_ARCHIVE_MANIFEST_H

#include "archive/zip.h"

/* The main attributes of a jar that matter to a VM. An absent or empty one is NULL. */
struct manifest {
    char *main_class;
    char *class_path;
    bool multi_release;
};

/* A jar without a manifest gives one without attributes. */
bool manifest_read(struct manifest *manifest, const struct zip *jar, struct archive_error *error);
void manifest_free(struct manifest *manifest);

#endif
