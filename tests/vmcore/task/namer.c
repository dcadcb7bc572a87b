/* namer PLUGIN [REPLACEMENT]: prints the names of the functions that a plug-in lists, after moving
 * another file over the plug-in's if one is given. It prints them once the plug-in is unloaded. */
#include <rt-timing.h>

#include <dlfcn.h>

enum { MAX_FUNCTIONS = 8 };

int main(int argc, char **argv)
{
    void *plugin = argc > 1 ? dlopen(argv[1], RTLD_NOW) : NULL;
    const rt_timing_function *listed = plugin ? dlsym(plugin, "functions") : NULL;
    if (!listed || (argc > 2 && rename(argv[2], argv[1]) != 0))
        return 1;

    rt_timing_function functions[MAX_FUNCTIONS];
    int count = 0;
    for (; count < MAX_FUNCTIONS && listed[count]; count++) {
        functions[count] = listed[count];
        rt_timing_function_name(functions[count]);
    }
    dlclose(plugin);
    for (int i = 0; i < count; i++)
        puts(rt_timing_function_name(functions[i]));
    return 0;
}
