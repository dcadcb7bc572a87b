/* Manifests are often typed by hand, so this takes whatever has one meaning: any line ending, a
 * BOM, any letter case, stray blanks and empty lines, and a last line without its end. */
#include "archive/manifest.h"

#include "archive/io.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const struct zip_entry *find_manifest(const struct zip *jar)
{
    static const char name[] = "META-INF/MANIFEST.MF";
    const struct zip_entry *found = zip_find(jar, "", name);
    for (size_t i = 0; !found && i < jar->entry_count; i++) {
        const struct zip_entry *entry = &jar->entries[i];
        if (entry->name_length == strlen(name) && !strncasecmp(entry->name, name, strlen(name)))
            found = entry;
    }
    return found;
}

/* Ends every line with one LF, and joins to it those that continue it. */
static void unfold(char *text)
{
    char *out = text;
    for (const char *in = text; *in; in++) {
        if (*in != '\r' && *in != '\n') {
            *out++ = *in;
            continue;
        }
        if (in[0] == '\r' && in[1] == '\n')
            in++;
        if (in[1] == ' ')
            in++;
        else
            *out++ = '\n';
    }
    *out = '\0';
}

static char *trim(char *text)
{
    text += strspn(text, " \t");
    size_t length = strlen(text);
    while (length > 0 && (text[length - 1] == ' ' || text[length - 1] == '\t'))
        text[--length] = '\0';
    return text;
}

static bool keep(char **attribute, const char *value)
{
    free(*attribute);
    *attribute = *value ? strdup(value) : NULL;
    return *attribute || !*value;
}

static bool set_attribute(struct manifest *manifest, const char *name, const char *value)
{
    if (!strcasecmp(name, "Main-Class"))
        return keep(&manifest->main_class, value);
    if (!strcasecmp(name, "Class-Path"))
        return keep(&manifest->class_path, value);
    if (!strcasecmp(name, "Multi-Release"))
        manifest->multi_release = !strcasecmp(value, "true");
    return true;
}

static bool parse(struct manifest *manifest, char *text, struct archive_error *error)
{
    if (!strncmp(text, "\xff\xfe", 2) || !strncmp(text, "\xfe\xff", 2))
        return archive_fail(error, "its manifest is in UTF-16, but must be in UTF-8");
    if (!strncmp(text, "\xef\xbb\xbf", 3))
        text += 3;
    unfold(text);

    bool after_empty_line = false;
    for (char *line; (line = strsep(&text, "\n"));) {
        char *value = trim(line);
        if (!*value) {
            after_empty_line = true;
            continue;
        }
        const char *name = trim(strsep(&value, ":"));
        if (!value)
            return archive_fail(error, "its manifest has a line with no colon: \"%.72s\"", name);
        if (after_empty_line && !strcasecmp(name, "Name"))
            break; /* The sections of single entries begin here. */
        if (!set_attribute(manifest, name, trim(value)))
            return archive_fail(error, "out of memory");
    }
    return true;
}

bool manifest_read(struct manifest *manifest, const struct zip *jar, struct archive_error *error)
{
    *manifest = (struct manifest){0};
    const struct zip_entry *entry = find_manifest(jar);
    if (!entry)
        return true;

    struct archive_file file;
    if (!zip_read(jar, entry, &file, error))
        return false;
    bool parsed = parse(manifest, (char *)file.bytes, error);
    free(file.bytes);
    if (!parsed)
        manifest_free(manifest);
    return parsed;
}

void manifest_free(struct manifest *manifest)
{
    free(manifest->main_class);
    free(manifest->class_path);
    *manifest = (struct manifest){0};
}
