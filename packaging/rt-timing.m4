# serial 1

# RT_TIMING_CHECK([DEFAULT = no])
#
# Gives a project the switch --enable-rt-timing. When it is on, ENABLE_RT_TIMING is defined and
# the library joins LIBS. When it is off, the probes compile to nothing and nothing is linked, but
# the header is still found if it is installed. With automake, ENABLE_RT_TIMING is a conditional.
#
# The definition goes in CPPFLAGS: from config.h it could come after rt-timing.h, and be missed.
AC_DEFUN([RT_TIMING_CHECK], [
  AC_REQUIRE([PKG_PROG_PKG_CONFIG])
  AC_ARG_ENABLE([rt-timing],
    [AS_HELP_STRING([--enable-rt-timing],
      [compile the rt-timing probes in @<:@default: ]m4_default([$1], [no])[@:>@])],
    [], [enable_rt_timing=m4_default([$1], [no])])
  PKG_CHECK_MODULES([RT_TIMING], [rt-timing], [CPPFLAGS="$CPPFLAGS $RT_TIMING_CFLAGS"], [
    AS_IF([test "$enable_rt_timing" != no],
      [AC_MSG_ERROR([rt-timing was not found: set PKG_CONFIG_PATH, or use --disable-rt-timing])])
  ])
  AS_IF([test "$enable_rt_timing" != no], [
    CPPFLAGS="$CPPFLAGS -DENABLE_RT_TIMING"
    LIBS="$RT_TIMING_LIBS $LIBS"
  ])
  m4_ifdef([AM_CONDITIONAL],
    [AM_CONDITIONAL([ENABLE_RT_TIMING], [test "$enable_rt_timing" != no])])
])
