#include "launcher/options.h"

#include "util/memory.h"

#include <ctype.h>
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define SMALLEST_HEAP MIB
#define DEFAULT_INITIAL_HEAP (8 * MIB)
#define SMALLEST_STACK (64 * KIB)
#define LARGEST_STACK (1024 * MIB)
#define DEFAULT_STACK (2 * MIB)
#define LARGEST_SIZE ((size_t)1 << 60)

#define NO_VM                                               \
    "\nError: Could not create the Java Virtual Machine.\n" \
    "Error: A fatal exception has occurred. Program will exit."

const char options_usage[] =
    "Usage: rtvm [options] <mainclass> [args...]\n"
    "           (to execute a class)\n"
    "   or  rtvm [options] -jar <jarfile> [args...]\n"
    "           (to execute a jar file)\n"
    "   or  rtvm [options] -XX:+CompileAll\n"
    "           (to verify and compile every class of the class path, and run none)\n"
    "\n"
    "Options:\n"
    "  -cp, -classpath <path>      folders, jars, jmods and folder/*, separated by ':'\n"
    "                              (default: $CLASSPATH, or the current folder)\n"
    "  -D<name>=<value>            set a system property\n"
    "  -ea, -da [:<class>|:<package>...]\n"
    "                              enable or disable assertions\n"
    "  -Xms<size>, -Xmx<size>      initial and maximum heap size, such as 16m\n"
    "  -Xss<size>                  stack size of each thread\n"
    "  -Xverify:none               skip the format checks and the verifier\n"
    "  -Xbootclasspath:<path>      replace the class library; with /a: append to it\n"
    "  -version, -help             print that and exit\n"
    "\n"
    "Where the time goes:\n"
    "  -XX:+PrintRuntimeTimes      print the timing table to stderr at exit\n"
    "  -XX:RuntimeTimesFormat=<f>  print another report: overview, tree, flat, worst, summary,\n"
    "                              long, json, csv, folded, pprof, prometheus,\n"
    "                              trace, markdown or html\n"
    "  -XX:RuntimeTimesFile=<path> write the report to a file; its extension sets the format\n"
    "  -XX:+PrintCompilation       a line for each method compiled\n"
    "  -verbose:class              a line for each class loaded\n"
    "  -verbose:gc                 a line for each collection\n"
    "  -XX:+CollectAtEveryAllocation\n"
    "                              stress the collector, to test the VM\n";

/* The text after the prefix, or NULL if it has another. */
static const char *after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

/* Whether `word` is among the names, each of which has a space after it. */
static bool is_one_of(const char *word, size_t length, const char *names)
{
    for (const char *end; (end = strchr(names, ' ')); names = end + 1) {
        if ((size_t)(end - names) == length && memcmp(names, word, length) == 0)
            return true;
    }
    return false;
}

static bool is_named(const char *word, const char *names)
{
    return is_one_of(word, strlen(word), names);
}

static bool parse_size(const char *text, size_t *size)
{
    static const char suffixes[] = "kmgt";
    if (!isdigit((unsigned char)*text))
        return false;
    char *end;
    errno = 0;
    unsigned long long number = strtoull(text, &end, 10);
    const char *suffix = *end ? strchr(suffixes, tolower((unsigned char)*end)) : NULL;
    unsigned shift = suffix ? 10 * (unsigned)(suffix - suffixes + 1) : 0;
    if (errno != 0 || end[suffix != NULL] != '\0' || number > LARGEST_SIZE >> shift)
        return false;
    *size = (size_t)number << shift;
    return true;
}

static bool set_switch(struct options *options, const char *name, bool is_on)
{
    if (strcmp(name, "PrintRuntimeTimes") == 0)
        options->report.prints_table = is_on;
    else if (strcmp(name, "PrintCompilation") == 0)
        options->print_compilation = is_on;
    else if (strcmp(name, "CompileAll") == 0)
        options->compile_all = is_on;
    else if (strcmp(name, "CollectAtEveryAllocation") == 0)
        options->collect_always = is_on;
    else
        return false;
    return true;
}

static char *parse_vm_option(struct options *options, const char *text)
{
    bool has_sign = *text == '+' || *text == '-';
    if (set_switch(options, text + has_sign, *text == '+'))
        return has_sign ? NULL : vm_format("Missing +/- setting for VM option '%s'" NO_VM, text);

    const char *format = after(text, "RuntimeTimesFormat=");
    const char *file = after(text, "RuntimeTimesFile=");
    if (format && *format)
        options->report.format = format;
    else if (file && *file)
        options->report.path = file;
    else
        return vm_format("%s VM option '%s'" NO_VM,
                         format || file ? "Improperly specified" : "Unrecognized", text + has_sign);
    return NULL;
}

static char *parse_size_option(struct options *options, const char *word)
{
    const char *text = word + strlen("-Xmx");
    if (after(word, "-Xmx"))
        return parse_size(text, &options->max_heap) && options->max_heap > 0
                   ? NULL
                   : vm_format("Invalid maximum heap size: %s" NO_VM, word);
    if (after(word, "-Xms"))
        return parse_size(text, &options->initial_heap)
                   ? NULL
                   : vm_format("Invalid initial heap size: %s" NO_VM, word);
    if (!parse_size(text, &options->vm.stack_size) || options->vm.stack_size > LARGEST_STACK)
        return vm_format("Invalid thread stack size: %s" NO_VM, word);
    if (options->vm.stack_size > 0 && options->vm.stack_size < SMALLEST_STACK)
        return vm_format(
            "The Java thread stack size specified is too small. Specify at least %zuk" NO_VM,
            SMALLEST_STACK / KIB);
    return NULL;
}

static bool is_assertion_option(const char *word)
{
    return is_one_of(word, strcspn(word, ":"), "-ea -da -enableassertions -disableassertions ");
}

/* Those that stand alone and cannot be wrong. Returns false for any other. */
static bool parse_plain_option(struct options *options, char *word)
{
    if (is_named(word, "-version --version "))
        options->action = LAUNCH_VERSION;
    else if (is_named(word, "-help --help -h -? "))
        options->action = LAUNCH_HELP;
    else if (is_named(word, "-showversion "))
        options->show_version = true;
    else if (is_named(word, "-Xverify:none -noverify "))
        options->vm.skip_verification = true;
    else if (is_named(word, "-Xverify -Xverify:all -Xverify:remote "))
        options->vm.skip_verification = false;
    else if (is_named(word, "-verbose -verbose:class "))
        options->vm.verbose_class = true;
    else if (is_named(word, "-verbose:gc -Xlog:gc "))
        options->vm.verbose_gc = true;
    else if (is_named(word, "-jar "))
        options->is_jar = true;
    else if (after(word, "-D"))
        list_add(&options->vm.properties, word + strlen("-D"));
    else if (is_assertion_option(word))
        list_add(&options->vm.assertions, word);
    else if (after(word, "--class-path="))
        options->vm.class_path = after(word, "--class-path=");
    else if (after(word, "-Xbootclasspath:"))
        options->boot_class_path = after(word, "-Xbootclasspath:");
    else if (after(word, "-Xbootclasspath/a:"))
        options->boot_class_path_end = after(word, "-Xbootclasspath/a:");
    else /* Scripts pass these to `java`, and they ask for nothing that rtvm does differently. */
        return is_named(word, "-server -client -Xcomp -Xbatch -Xshare:auto -Xshare:off ");
    return true;
}

static char *parse_option(struct options *options, char *word)
{
    if (after(word, "-XX:"))
        return parse_vm_option(options, after(word, "-XX:"));
    if (after(word, "-Xmx") || after(word, "-Xms") || after(word, "-Xss"))
        return parse_size_option(options, word);
    return parse_plain_option(options, word) ? NULL
                                             : vm_format("Unrecognized option: %s" NO_VM, word);
}

static char *settle_sizes(struct options *options)
{
    if (options->max_heap == 0) {
        size_t quarter = (size_t)sysconf(_SC_PHYS_PAGES) / 4 * (size_t)sysconf(_SC_PAGESIZE);
        options->max_heap = quarter > options->initial_heap ? quarter : options->initial_heap;
        options->is_max_heap_default = true;
    }
    if (options->max_heap < SMALLEST_HEAP)
        return vm_format(INITIALIZATION_FAILED "Too small maximum heap");
    if (options->initial_heap > options->max_heap)
        return vm_format(INITIALIZATION_FAILED
                         "Initial heap size set to a larger value than the maximum heap size");
    if (options->initial_heap == 0)
        options->initial_heap = DEFAULT_INITIAL_HEAP;
    if (options->vm.stack_size == 0)
        options->vm.stack_size = DEFAULT_STACK;
    return NULL;
}

static void settle_class_path(struct options *options)
{
    if (!options->vm.class_path && options->compile_all)
        options->vm.class_path = options->boot_class_path;
    if (!options->vm.class_path)
        options->vm.class_path = getenv("CLASSPATH");
    if (!options->vm.class_path)
        options->vm.class_path = ".";
}

/* `words` follow the options: the class or the jar, and then the program's arguments. */
static char *settle_program(struct options *options, int count, char **words)
{
    if (count == 0 && options->is_jar)
        return vm_format("Error: -jar requires jar file specification");
    if (count == 0)
        return options->compile_all
                   ? NULL
                   : vm_format("%.*s", (int)strlen(options_usage) - 1, options_usage);
    if (options->compile_all && !options->is_jar)
        return vm_format("Error: -XX:+CompileAll takes its classes from -cp, not from '%s'",
                         *words);
    *(options->is_jar ? &options->vm.class_path : &options->main_class) = words[0];
    options->arguments = words + 1;
    options->argument_count = count - 1;
    return NULL;
}

char *options_parse(struct options *options, int argc, char **argv)
{
    int i = 1;
    for (; i < argc && argv[i][0] == '-'; i++) {
        char *error = NULL;
        if (!is_named(argv[i], "-cp -classpath --class-path "))
            error = parse_option(options, argv[i]);
        else if (i + 1 < argc)
            options->vm.class_path = argv[++i];
        else
            error = vm_format("Error: %s requires class path specification", argv[i]);
        if (error)
            return error;
        if (options->action != LAUNCH_RUN) {
            options->uses_stdout = argv[i][1] == '-';
            return NULL;
        }
    }
    settle_class_path(options);
    char *error = settle_program(options, argc - i, argv + i);
    return error ? error : settle_sizes(options);
}

void options_free(struct options *options)
{
    list_free(&options->vm.properties);
    list_free(&options->vm.assertions);
}
