/* A collector that ITT's static part loads from INTEL_LIBITTNOTIFY64. It prints what it is sent. */
#define INTEL_NO_MACRO_BODY
#include <ittnotify.h>

#include <inttypes.h>
#include <stdio.h>

/* ITT binds a collector that has this, and no __itt_api_init, by the names of its functions. */
const char *__itt_api_version(void)
{
    return "test collector";
}

__itt_domain *__itt_domain_create(const char *name)
{
    static __itt_domain domain = {.flags = 1};
    domain.nameA = name;
    return &domain;
}

__itt_string_handle *__itt_string_handle_create(const char *name)
{
    static __itt_string_handle handles[16];
    static size_t used;
    if (used == sizeof handles / sizeof *handles)
        return NULL;
    handles[used].strA = name;
    return &handles[used++];
}

void __itt_task_begin(const __itt_domain *domain, __itt_id taskid, __itt_id parentid,
                      __itt_string_handle *name)
{
    (void)taskid, (void)parentid;
    printf("begin %s in %s\n", name->strA, domain->nameA);
}

void __itt_task_end(const __itt_domain *domain)
{
    printf("end in %s\n", domain->nameA);
}

void __itt_metadata_str_add(const __itt_domain *domain, __itt_id id, __itt_string_handle *key,
                            const char *data, size_t length)
{
    (void)domain, (void)id;
    printf("%s %.*s\n", key->strA, (int)length, data);
}

__itt_counter __itt_counter_create_typed(const char *name, const char *domain,
                                         __itt_metadata_type type)
{
    (void)domain;
    return type == __itt_metadata_s64 ? (__itt_counter)name : NULL;
}

void __itt_counter_set_value(__itt_counter id, void *value_ptr)
{
    printf("counter %s %" PRId64 "\n", (const char *)id, *(int64_t *)value_ptr);
}
