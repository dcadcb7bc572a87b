/* The classes and cases of characters past ASCII, from the C library's Unicode tables. */
#include "native/tables.h"

#include <locale.h>
#include <pthread.h>
#include <wctype.h>

static locale_t unicode;

/* On a system without C.UTF-8, only ASCII has letters. */
static void open_unicode(void)
{
    unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (!unicode)
        unicode = newlocale(LC_CTYPE_MASK, "C", NULL);
}

static locale_t unicode_locale(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_unicode);
    return unicode;
}

NATIVE(is_alphanumeric)
{
    return INT_VALUE(iswalnum_l((wint_t)args[0].i, unicode_locale()) != 0);
}

NATIVE(is_upper_case)
{
    return INT_VALUE(iswupper_l((wint_t)args[0].i, unicode_locale()) != 0);
}

NATIVE(is_lower_case)
{
    return INT_VALUE(iswlower_l((wint_t)args[0].i, unicode_locale()) != 0);
}

NATIVE(to_upper_case)
{
    return INT_VALUE((int32_t)towupper_l((wint_t)args[0].i, unicode_locale()));
}

NATIVE(to_lower_case)
{
    return INT_VALUE((int32_t)towlower_l((wint_t)args[0].i, unicode_locale()));
}

const struct native character_natives[] = {
    {"java/lang/Character", "isAlphanumeric0", "(I)Z", is_alphanumeric},
    {"java/lang/Character", "isUpperCase0", "(I)Z", is_upper_case},
    {"java/lang/Character", "isLowerCase0", "(I)Z", is_lower_case},
    {"java/lang/Character", "toUpperCase0", "(I)I", to_upper_case},
    {"java/lang/Character", "toLowerCase0", "(I)I", to_lower_case},
    {0},
};
