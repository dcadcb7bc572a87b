/* The file is the head as it is in memory, and then each text with its NUL. */
#include "cc/record.h"

#include "support.h"

#include <stdlib.h>
#include <string.h>

static FILE *open_command(const char *path, const char *mode)
{
    char *name = new_text("%s/command", path);
    FILE *file = fopen(name, mode);
    free(name);
    return file;
}

static void write_text(FILE *file, const char *text)
{
    fwrite(text, strlen(text) + 1, 1, file);
}

/* A failure shows when the record is read. */
void record_write(const char *path, const struct record *record)
{
    FILE *file = open_command(path, "w");
    if (!file)
        return;
    fwrite(&record->head, sizeof record->head, 1, file);
    write_text(file, record->folder);
    write_text(file, record->output);
    for (int i = 0; i < record->head.source_count; i++)
        write_text(file, record->sources[i]);
    fclose(file);
}

static bool read_text(FILE *file, char **text)
{
    size_t capacity = 0;
    ssize_t length = getdelim(text, &capacity, '\0', file);
    return length > 0 && (*text)[length - 1] == '\0';
}

bool record_read(const char *path, struct record *record)
{
    *record = (struct record){0};
    FILE *file = open_command(path, "r");
    if (!file)
        return false;
    bool ok = fread(&record->head, sizeof record->head, 1, file) == 1 &&
              record->head.step < STEPS && record->head.source_count >= 0 &&
              read_text(file, &record->folder) && read_text(file, &record->output);
    if (ok)
        record->sources = new_array(record->head.source_count, sizeof *record->sources);
    for (int i = 0; ok && i < record->head.source_count; i++)
        ok = read_text(file, &record->sources[i]);
    fclose(file);
    return ok;
}

void record_free(struct record *record)
{
    for (int i = 0; record->sources && i < record->head.source_count; i++)
        free(record->sources[i]);
    free(record->sources);
    free(record->folder);
    free(record->output);
}
