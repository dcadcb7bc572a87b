/* Lists the classes of a class path. */
#include "archive/class-name.h"
#include "archive/io.h"
#include "archive/source.h"

#include <fts.h>
#include <stdlib.h>
#include <string.h>

struct listing {
    char **names;
    size_t count;
};

static bool starts_with(const char *text, size_t length, const char *prefix)
{
    return length >= strlen(prefix) && memcmp(text, prefix, strlen(prefix)) == 0;
}

static bool add_if_class(struct listing *listing, const char *file, size_t length,
                         struct archive_error *error)
{
    size_t suffix = strlen(CLASS_SUFFIX);
    if (length <= suffix || !starts_with(file + length - suffix, suffix, CLASS_SUFFIX) ||
        starts_with(file, length, "META-INF/") || starts_with(file, length, "module-info."))
        return true;

    char **names = archive_grow(listing->names, listing->count, sizeof *names);
    if (!names)
        return archive_fail(error, "out of memory");
    listing->names = names;
    names[listing->count] = class_name_from_stem(file, length - suffix);
    if (!names[listing->count])
        return archive_fail(error, "out of memory");
    listing->count++;
    return true;
}

static bool list_archive(struct listing *listing, const struct source *source,
                         struct archive_error *error)
{
    const char *root = source_root(source);
    size_t skip = strlen(root);
    for (size_t i = 0; i < source->zip.entry_count; i++) {
        const struct zip_entry *entry = &source->zip.entries[i];
        if (starts_with(entry->name, entry->name_length, root) &&
            !add_if_class(listing, entry->name + skip, entry->name_length - skip, error))
            return false;
    }
    return true;
}

/* The walk follows symbolic links, as a lookup does; fts keeps it out of their cycles. */
static bool list_folder(struct listing *listing, const struct source *source,
                        struct archive_error *error)
{
    FTS *walk = fts_open((char *[]){source->path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return archive_fail(error, "cannot read %s: %m", source->path);

    bool listed = true;
    for (const FTSENT *node; listed && (node = fts_read(walk));) {
        if (node->fts_info == FTS_DNR || node->fts_info == FTS_ERR) {
            listed = archive_fail(error, "cannot read %s: %s", node->fts_path,
                                  strerror(node->fts_errno));
        } else if (node->fts_info == FTS_F) {
            const char *file = node->fts_path + strlen(source->path);
            file += strspn(file, "/");
            listed = add_if_class(listing, file, strlen(file), error);
        }
    }
    fts_close(walk);
    return listed;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void visit_distinct(struct listing *listing, class_path_visitor *visit, void *context)
{
    if (listing->count == 0)
        return;
    qsort(listing->names, listing->count, sizeof *listing->names, compare_names);
    for (size_t i = 0; i < listing->count; i++) {
        bool is_repeat = i > 0 && !strcmp(listing->names[i - 1], listing->names[i]);
        if (!is_repeat && !visit(listing->names[i], context))
            return;
    }
}

enum archive_status class_path_each_class(const struct class_path *path, class_path_visitor *visit,
                                          void *context, struct archive_error *error)
{
    struct listing listing = {0};
    bool listed = true;
    for (size_t i = 0; i < path->source_count && listed; i++) {
        const struct source *source = &path->sources[i];
        if (source->listed)
            listed = source->kind == SOURCE_FOLDER ? list_folder(&listing, source, error)
                                                   : list_archive(&listing, source, error);
    }
    if (listed)
        visit_distinct(&listing, visit, context);

    for (size_t i = 0; i < listing.count; i++)
        free(listing.names[i]);
    free(listing.names);
    return listed ? ARCHIVE_OK : ARCHIVE_FAILED;
}
