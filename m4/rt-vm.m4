AC_DEFUN([RT_CHECK_VM], [
  RT_PART([rtvm], [VM], [rtvm], [
    AS_CASE([$host], [x86_64-*linux*], [], [RT_MISSING([x86-64 Linux])])
    AC_PATH_PROG([JAVAC], [javac])
    AS_IF([test -z "$JAVAC"], [RT_MISSING([javac])])
    RT_NEED_MODULE([ZLIB], [zlib])
  ])

  # rtvm takes what this machine's javac writes by default. Java 17 writes version 61.
  NEWEST_CLASS_VERSION=61
  AS_IF([test "$rt_build_VM" = yes], [
    rt_java=`"$JAVAC" -version 2>&1 | sed -n 's/^javac \([[0-9]]*\).*/\1/p'`
    AS_IF([test "0$rt_java" -gt 17], [NEWEST_CLASS_VERSION=`expr $rt_java + 44`])
  ])
  AC_SUBST([NEWEST_CLASS_VERSION])
])
