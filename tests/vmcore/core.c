#include "core.h"

#define ADD_GROUP(name) add_##name##_tests(suite);

Suite *test_suite(void)
{
    Suite *suite = suite_create("core");
    CORE_GROUPS(ADD_GROUP)
    return suite;
}
