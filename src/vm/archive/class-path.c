/* Turns a list of names into open sources, and looks files up in them. */
#include "archive/class-name.h"
#include "archive/io.h"
#include "archive/source.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* How many jars may stand in one chain of Class-Path attributes. */
enum { MAX_CHAIN = 256 };

static void add_item(struct class_path *path, const char *name, int depth);

static void add_problem(struct class_path *path, const char *name, struct archive_error *cause)
{
    archive_blame(cause, "cannot read %s", name);
    char **problems = archive_grow(path->problems, path->problem_count, sizeof *problems);
    if (problems)
        path->problems = problems;
    char *message = problems ? strdup(cause->message) : NULL;
    if (message)
        problems[path->problem_count++] = message;
    else
        path->out_of_memory = true;
}

static void add_item_in(struct class_path *path, const char *folder, const char *name, int depth)
{
    char *joined;
    if (asprintf(&joined, "%s%s", folder, name) < 0) {
        path->out_of_memory = true;
        return;
    }
    add_item(path, joined, depth);
    free(joined);
}

/* Decodes a URL of Class-Path in place. Returns NULL if it does not name a local file. */
static char *url_to_path(char *url)
{
    if (!strncasecmp(url, "file:", 5))
        url += 5;
    else if (url[strcspn(url, ":/")] == ':')
        return NULL;

    char *out = url;
    for (const char *in = url; *in; in++) {
        if (in[0] == '%' && isxdigit((unsigned char)in[1]) && isxdigit((unsigned char)in[2])) {
            *out++ = (char)strtol((char[]){in[1], in[2], '\0'}, NULL, 16);
            in += 2;
        } else {
            *out++ = *in;
        }
    }
    *out = '\0';
    return url;
}

/* The URLs count from where the jar really is, not from a link to it. */
static void add_dependencies(struct class_path *path, const char *jar, char *urls, int depth)
{
    char *folder = urls ? realpath(jar, NULL) : NULL;
    if (!folder)
        return;
    strrchr(folder, '/')[1] = '\0';
    for (char *url; (url = strsep(&urls, " \t"));) {
        const char *name = url_to_path(url);
        if (name && *name)
            add_item_in(path, name[0] == '/' ? "" : folder, name, depth + 1);
    }
    free(folder);
}

static struct source *find_source(const struct class_path *path, const struct stat *status)
{
    for (size_t i = 0; i < path->source_count; i++) {
        if (path->sources[i].device == status->st_dev && path->sources[i].inode == status->st_ino)
            return &path->sources[i];
    }
    return NULL;
}

static bool add_source(struct class_path *path, const char *name, const struct stat *status,
                       int depth, struct archive_error *error)
{
    if (depth >= MAX_CHAIN)
        return archive_fail(error, "it ends a Class-Path chain of over %d jars", MAX_CHAIN);
    struct source *sources = archive_grow(path->sources, path->source_count, sizeof *sources);
    if (!sources)
        return archive_fail(error, "out of memory");
    path->sources = sources;

    struct source *source = &sources[path->source_count];
    if (!source_open(source, name, status, error))
        return false;
    path->source_count++;
    source->listed = depth == 0;
    add_dependencies(path, name, source->manifest.class_path, depth);
    return true;
}

static void add_item(struct class_path *path, const char *name, int depth)
{
    struct archive_error error;
    struct stat status;
    if (stat(name, &status) != 0) {
        if (errno != ENOENT && errno != ENOTDIR) {
            archive_fail(&error, "%m");
            add_problem(path, name, &error);
        }
        return;
    }
    struct source *known = find_source(path, &status);
    if (known)
        known->listed |= depth == 0;
    else if (!add_source(path, name, &status, depth, &error))
        add_problem(path, name, &error);
}

static int is_jar_name(const struct dirent *entry)
{
    const char *suffix = strrchr(entry->d_name, '.');
    return suffix && !strcasecmp(suffix, ".jar");
}

/* `folder` is empty or ends in a slash. */
static void add_jars_of(struct class_path *path, const char *folder)
{
    struct dirent **entries;
    int count = scandir(*folder ? folder : ".", &entries, is_jar_name, alphasort);
    if (count < 0)
        return;
    for (int i = 0; i < count; i++) {
        add_item_in(path, folder, entries[i]->d_name, 0);
        free(entries[i]);
    }
    free(entries);
}

static void add_list(struct class_path *path, char *list)
{
    for (char *item; (item = strsep(&list, ":"));) {
        char *slash = strrchr(item, '/');
        char *last = slash ? slash + 1 : item;
        if (!strcmp(last, "*")) {
            *last = '\0';
            add_jars_of(path, item);
        } else {
            add_item(path, *item ? item : ".", 0);
        }
    }
}

struct class_path *class_path_open(const char *list)
{
    struct class_path *path = calloc(1, sizeof *path);
    char *copy = strdup(list);
    if (path && copy)
        add_list(path, copy);
    if (path && (!copy || path->out_of_memory)) {
        class_path_close(path);
        path = NULL;
    }
    free(copy);
    return path;
}

static bool add_main_jar(struct class_path *path, const char *jar, char **main_class,
                         struct archive_error *error)
{
    struct stat status;
    if (stat(jar, &status) != 0)
        return archive_fail(error, "Error: Unable to access jarfile %s", jar);
    if (S_ISDIR(status.st_mode))
        archive_fail(error, "it is a folder");
    else
        add_source(path, jar, &status, 0, error);
    if (path->source_count == 0)
        return archive_blame(error, "Error: Invalid or corrupt jarfile %s", jar);
    if (path->out_of_memory)
        return archive_fail(error, "Error: out of memory");

    struct manifest *manifest = &path->sources[0].manifest;
    if (!manifest->main_class)
        return archive_fail(error, "no main manifest attribute, in %s", jar);
    *main_class = manifest->main_class;
    manifest->main_class = NULL;
    for (char *slash = *main_class; (slash = strchr(slash, '/'));)
        *slash = '.';
    return true;
}

struct class_path *class_path_open_jar(const char *jar, char **main_class,
                                       struct archive_error *error)
{
    struct class_path *path = calloc(1, sizeof *path);
    if (!path)
        archive_fail(error, "Error: out of memory");
    else if (add_main_jar(path, jar, main_class, error))
        return path;
    class_path_close(path);
    return NULL;
}

void class_path_freeze(struct class_path *path)
{
    for (size_t i = 0; i < path->source_count; i++)
        source_freeze(&path->sources[i]);
}

void class_path_close(struct class_path *path)
{
    if (!path)
        return;
    for (size_t i = 0; i < path->source_count; i++)
        source_close(&path->sources[i]);
    for (size_t i = 0; i < path->problem_count; i++)
        free(path->problems[i]);
    free(path->sources);
    free(path->problems);
    free(path);
}

const char *class_path_problem(const struct class_path *path, size_t index)
{
    return index < path->problem_count ? path->problems[index] : NULL;
}

enum archive_status class_path_read(const struct class_path *path, const char *name,
                                    struct archive_file *file, struct archive_error *error)
{
    enum archive_status status = ARCHIVE_ABSENT;
    for (size_t i = 0; i < path->source_count && status == ARCHIVE_ABSENT; i++)
        status = source_read(&path->sources[i], name, file, error);
    return status;
}

enum archive_status class_path_read_class(const struct class_path *path, const char *class_name,
                                          struct archive_file *file, struct archive_error *error)
{
    char *name = class_name_to_file(class_name);
    if (!name) {
        archive_fail(error, "out of memory");
        return ARCHIVE_FAILED;
    }
    enum archive_status status = class_path_read(path, name, file, error);
    free(name);
    return status;
}
