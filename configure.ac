AC_PREREQ([2.69])
AC_INIT([rt-timing], [0.1.0])
AC_CONFIG_SRCDIR([src/vmcore/rt-timing.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AM_PROG_AS
AM_PROG_AR
AC_CANONICAL_HOST
LT_INIT
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

AC_ARG_ENABLE([rt-timing],
  [AS_HELP_STRING([--disable-rt-timing], [leave the probes out of rtvm])],
  [], [enable_rt_timing=yes])
AM_CONDITIONAL([ENABLE_RT_TIMING], [test "$enable_rt_timing" != no])

AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [make every compiler warning an error])])
RT_WARNINGS="-Wall -Wextra"
AS_IF([test "$enable_werror" = yes], [RT_WARNINGS="$RT_WARNINGS -Werror"])
AC_SUBST([RT_WARNINGS])

RT_CHECK_LIBRARY
RT_CHECK_BACKENDS
RT_CHECK_VM
RT_CHECK_COMMAND
RT_CHECK_ADAPTERS
RT_CHECK_EXAMPLES

RT_PART([tests], [TESTS], [the test suites], [
  RT_NEED_MODULE([CHECK], [check])
  AC_PATH_PROG([PYTHON], [python3])
  AS_IF([test -z "$PYTHON"], [RT_MISSING([python3])])
])

RT_CHECK_ASSERTIONS

AC_CONFIG_FILES([Makefile rt-timing.pc:src/vmcore/rt-timing.pc.in])
AC_OUTPUT
RT_SUMMARY
