#include "cc/invocation.h"

#include "support.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_RESPONSE_FILES = 2000 /* as in GCC, and it ends a ring of them */ };

/* Here and below, a list is words with a space after each. One that ends in '*' is a prefix. */
static const struct {
    unsigned traits;
    const char *options;
} option_traits[] = {
    {ONLY_INFORMS, "-### --version --help* -dumpversion -dumpfullversion -dumpmachine -dumpspecs "
                   "-print-* --print-* "},
    {ONLY_PREPROCESSES, "-E -M -MM --preprocess --dependencies --user-dependencies "},
    {NEVER_LINKS, "-c -S --compile --assemble -fsyntax-only --precompile --analyze -emit-ast "
                  "-fmodule-header* -cc1* "},
    {HAS_INPUT, "-l* -Wl,* -Xlinker "},
    {GCC_SHOWS_FLAGS, "-g* --debug* -flto* -frecord-gcc-switches -fverbose-asm -fplugin* -specs* "
                      "--specs* -v --verbose "},
    {OWN_GCC_REPORT, "-ftime-report --time-report -fstats -Q "},
    {OWN_CLANG_TRACE, "-ftime-trace "},
    {LEAVE_GCC_ALONE, "-fdiagnostics-format=sarif* -fdiagnostics-add-output* "
                      "-fdiagnostics-set-output* "},
    /* The flag would show in the output, or the trace would go where it cannot be foreseen. */
    {LEAVE_CLANG_ALONE,
     "-grecord-* -frecord-* -gcodeview* -fembed-bitcode* -MJ* -gen-cdb-* -v --verbose "
     "-fsyntax-only -save-temps* --save-temps* -dumpdir -working-directory* -ftime-trace=* "
     "--offload* --cuda-* -fopenmp-targets* -arch -cc1* --driver-mode=cl -fmodule-header* "},
};

static const char options_with_values[] =
    "-o --output -x --language -A -B -D -F -I -J -L -T -U -e -l -u -z -MF -MJ -MQ -MT -include "
    "--include -include-pch -imacros -idirafter -imultilib -iprefix -iquote -isysroot -isystem "
    "-iwithprefix -iwithprefixbefore -ivfsoverlay -cxx-isystem -X* -mllvm -target -arch --param "
    "-aux-info -dumpbase -dumpbase-ext -dumpdir -specs -wrapper --sysroot --config "
    "--serialize-diagnostics -fintrinsic-modules-path -working-directory ";

/* In lower case: the upper-case ones differ only in being preprocessed, or in being C++. */
static const char code_extensions[] = "c i cc cp cxx cpp c++ ii cppm ccm cxxm ixx m mi mm mii ll "
                                      "cl cu hip f for ftn fpp f77 f90 f95 f03 f08 ";
static const char header_extensions[] = "h hh hp hxx hpp h++ tcc ";

static bool is_in(const char *list, const char *word)
{
    for (size_t length; *list; list += length + 1) {
        length = strcspn(list, " ");
        bool is_prefix = list[length - 1] == '*';
        if (strncmp(list, word, length - is_prefix) == 0 && (is_prefix || !word[length]))
            return true;
    }
    return false;
}

char *without_extension(const char *path)
{
    const char *dot = strrchr(basename(path), '.');
    return must(dot ? strndup(path, (size_t)(dot - path)) : strdup(path));
}

/* ---- Which compiler ---- */

static enum family family_of_name(const char *path)
{
    const char *name = basename(path);
    if (strstr(name, "clang"))
        return strstr(name, "clang-cl") ? OTHER_COMPILER : CLANG;
    return strstr(name, "gcc") || strstr(name, "g++") || strstr(name, "gfortran") ? GCC
                                                                                  : OTHER_COMPILER;
}

/* False if there is no such program, or it is a link to a launcher. */
static bool family_of_file(const char *path, const char *launchers, enum family *family)
{
    char *real = access(path, X_OK) == 0 ? realpath(path, NULL) : NULL;
    bool is_compiler = real && !is_in(launchers, basename(real));
    if (is_compiler)
        *family = family_of_name(real);
    free(real);
    return is_compiler;
}

/* By the name of the real file, since `cc` is a link. Asking it would take longer than we may. */
static void identify(struct invocation *invocation)
{
    static const char launchers[] = "ccache sccache distcc icecc ";
    char **argv = invocation->argv;
    while (is_in(launchers, basename(argv[invocation->compiler])) &&
           argv[invocation->compiler + 1] && argv[invocation->compiler + 1][0] != '-')
        invocation->compiler++;

    const char *name = argv[invocation->compiler], *folders = getenv("PATH");
    bool found = strchr(name, '/') && family_of_file(name, launchers, &invocation->family);
    while (!found && folders && *folders) {
        int length = (int)strcspn(folders, ":");
        char *path =
            new_text("%.*s/%s", length ? length : 1, length ? folders : ".", basename(name));
        found = family_of_file(path, launchers, &invocation->family);
        free(path);
        folders += length + (folders[length] == ':');
    }
    if (invocation->family == OTHER_COMPILER)
        invocation->family = family_of_name(name);
}

/* ---- Its arguments ---- */

struct parser {
    struct invocation *invocation;
    char option[32];   /* the one whose value comes next, or "" */
    char language[32]; /* of the last -x, or "" */
    int response_files;
};

static void take_operand(struct parser *parser, const char *path)
{
    struct invocation *invocation = parser->invocation;
    struct record *record = &invocation->record;
    const char *dot = strrchr(basename(path), '.'), *language = parser->language;
    char extension[8] = "";
    for (int i = 0; dot && !*language && dot[i + 1] && i + 1 < COUNT_OF(extension); i++)
        extension[i] = (char)tolower((unsigned char)dot[i + 1]);

    bool is_assembly = is_in("s sx ", extension) || strstr(language, "assembler");
    bool is_header = is_in(header_extensions, extension) || strstr(language, "header");
    invocation->traits |= HAS_INPUT;
    if (!*language && !is_assembly && !is_header && !is_in(code_extensions, extension) &&
        strcmp(path, "-") != 0)
        return;
    invocation->traits |= is_header ? HAS_HEADER : HAS_CODE;
    if (is_in("cu hip ", extension) || is_in("cuda* hip* ", language))
        invocation->traits |= LEAVE_CLANG_ALONE;
    record->head.has_passes |= !is_assembly;
    record->sources = grow_array(record->sources, record->head.source_count, sizeof(char *));
    record->sources[record->head.source_count++] = new_text("%s", path);
}

static void take_value(struct parser *parser, const char *option, const char *value)
{
    struct invocation *invocation = parser->invocation;
    if (is_in("-o* --output* ", option)) {
        free(invocation->record.output);
        invocation->record.output = new_text("%s", value);
    } else if (is_in("-x* --language* ", option)) {
        snprintf(parser->language, sizeof parser->language, "%s",
                 strcmp(value, "none") == 0 ? "" : value);
    } else if (strcmp(option, "-Xclang") == 0 && is_in("-ftime-trace -ftime-trace=* ", value)) {
        invocation->traits |= LEAVE_CLANG_ALONE;
    }
}

static void take_option(struct parser *parser, const char *word)
{
    for (int i = 0; i < COUNT_OF(option_traits); i++)
        if (is_in(option_traits[i].options, word))
            parser->invocation->traits |= option_traits[i].traits;
    if (is_in(options_with_values, word))
        snprintf(parser->option, sizeof parser->option, "%s", word);
    else if (is_in("-o* -x* ", word))
        take_value(parser, word, word + 2);
    else if (is_in("--output=* --language=* ", word))
        take_value(parser, word, strchr(word, '=') + 1);
}

/* A word of a response file, less its quotes and backslashes; or NULL at the end. */
static char *next_word(FILE *file)
{
    char *word = NULL;
    size_t length = 0;
    int c, quote = 0;
    while (isspace(c = getc_unlocked(file)))
        continue;
    if (c == EOF)
        return NULL;
    for (; c != EOF && (quote || !isspace(c)); c = getc_unlocked(file)) {
        if (quote ? c == quote : c == '"' || c == '\'') {
            quote = quote ? 0 : c;
            continue;
        }
        word = grow_array(word, length, 1);
        word[length++] = (char)(c == '\\' ? getc_unlocked(file) : c);
    }
    word = grow_array(word, length, 1);
    word[length] = '\0';
    return word;
}

static void take_word(struct parser *parser, const char *word);

/* A pipe can be read only once, so it is left to the compiler. */
static void take_response_file(struct parser *parser, const char *path) // NOLINT(misc-no-recursion)
{
    struct stat status;
    bool is_plain = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    FILE *file =
        is_plain && parser->response_files++ < MAX_RESPONSE_FILES ? fopen(path, "r") : NULL;
    if (!file) {
        parser->invocation->traits |= HAS_INPUT | LEAVE_GCC_ALONE | LEAVE_CLANG_ALONE;
        return;
    }
    for (char *word; (word = next_word(file)); free(word))
        take_word(parser, word);
    fclose(file);
}

static void take_word(struct parser *parser, const char *word) // NOLINT(misc-no-recursion)
{
    /* The command may write a file of its own where the trace would go. */
    const char *dot = strrchr(word, '.');
    if (dot && strcmp(dot, ".json") == 0)
        parser->invocation->traits |= LEAVE_CLANG_ALONE;
    if (word[0] == '@' && access(word + 1, F_OK) == 0) {
        take_response_file(parser, word + 1);
    } else if (parser->option[0]) {
        take_value(parser, parser->option, word);
        parser->option[0] = '\0';
    } else if (word[0] == '-' && word[1]) {
        take_option(parser, word);
    } else {
        take_operand(parser, word);
    }
}

void invocation_parse(struct invocation *invocation, char **argv)
{
    *invocation = (struct invocation){.argv = argv, .record.output = must(strdup(""))};
    identify(invocation);
    struct parser parser = {.invocation = invocation};
    for (char **word = argv + invocation->compiler + 1; *word; word++)
        take_word(&parser, *word);

    struct record *record = &invocation->record;
    unsigned traits = invocation->traits;
    bool has_only_headers = (traits & HAS_HEADER) && !(traits & HAS_CODE);
    record->head.step = traits & ONLY_PREPROCESSES                   ? STEP_PREPROCESS
                        : (traits & NEVER_LINKS) || has_only_headers ? STEP_COMPILE
                                                                     : STEP_LINK;
    record->head.has_passes &= record->head.step != STEP_PREPROCESS;
    record->folder = getcwd(NULL, 0);
    if (!record->folder)
        record->folder = must(strdup(""));
}
