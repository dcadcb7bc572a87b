# An adapter is a module that is loaded into someone else's process, so it needs shared libraries.
AC_DEFUN([RT_NEED_ADAPTER_SUPPORT], [
  AS_IF([test "$enable_shared" = no], [RT_MISSING([shared libraries])])
  AS_CASE([$host_os], [linux*], [], [RT_MISSING([Linux])])
])

# omp-tools.h comes with LLVM's runtime, among clang's own headers. That folder is searched last,
# so that its stddef.h and the like never take the place of the compiler's.
AC_DEFUN([RT_CHECK_OMPT], [
  AC_ARG_VAR([OMPT_INCLUDE], [the folder that holds omp-tools.h])
  AC_MSG_CHECKING([for omp-tools.h])
  rt_ompt=no
  rt_saved_CPPFLAGS=$CPPFLAGS
  for rt_folder in ${OMPT_INCLUDE:-/usr/include /usr/lib/llvm-*/lib/clang/*/include \
                   /usr/lib/clang/*/include /usr/lib64/clang/*/include}; do
    CPPFLAGS="$rt_saved_CPPFLAGS -idirafter $rt_folder"
    AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#include <omp-tools.h>]], [[return ompt_taskwait_complete;]])],
      [rt_ompt=$rt_folder; break])
  done
  CPPFLAGS=$rt_saved_CPPFLAGS
  AC_MSG_RESULT([$rt_ompt])
  AC_SUBST([OMPT_CPPFLAGS], ["-idirafter $rt_ompt"])
])

AC_DEFUN([RT_CHECK_JVMTI], [
  AC_ARG_VAR([JAVA_HOME], [the JDK whose jvmti.h the HotSpot agent is built against])
  AC_MSG_CHECKING([for jvmti.h])
  rt_jdk=$JAVA_HOME
  if test ! -f "$rt_jdk/include/jvmti.h" && rt_javac=`command -v javac`; then
    rt_jdk=`readlink -f "$rt_javac" | sed 's,/bin/javac$,,'`
  fi
  if test -f "$rt_jdk/include/jvmti.h"; then
    AC_MSG_RESULT([$rt_jdk/include])
  else
    AC_MSG_RESULT([no])
    RT_MISSING([a JDK's jvmti.h])
  fi
  AC_SUBST([JVMTI_CPPFLAGS], ["-isystem$rt_jdk/include -isystem$rt_jdk/include/linux"])
])

AC_DEFUN([RT_CHECK_ADAPTERS], [
  RT_PART([openmp-adapter], [OPENMP], [the OpenMP adapter], [RT_NEED_ADAPTER_SUPPORT])
  RT_PART([ompt], [OMPT], [its support for clang's libomp], [
    AS_IF([test "$rt_build_OPENMP" = no], [RT_MISSING([the OpenMP adapter])])
    RT_CHECK_OMPT
    AS_IF([test "$rt_ompt" = no], [RT_MISSING([omp-tools.h of LLVM 13 or later])])
  ])
  RT_PART([hotspot-adapter], [HOTSPOT], [the HotSpot agent], [
    RT_NEED_ADAPTER_SUPPORT
    RT_CHECK_JVMTI
  ])
  RT_PART([python-adapter], [PYTHON_ADAPTER], [the CPython adapter], [
    RT_NEED_ADAPTER_SUPPORT
    AS_IF([test "$rt_build_COMMAND" = no], [RT_MISSING([the rt-timing command])])
    PKG_CHECK_MODULES([CPYTHON], [python3 >= 3.8], [], [RT_MISSING([Python.h of 3.8 or later])])
    AC_SUBST([CPYTHON_CPPFLAGS], [`AS_ECHO([" $CPYTHON_CFLAGS"]) | sed 's/ -I/ -isystem/g'`])
  ])
  RT_PART([node-adapter], [NODE_ADAPTER], [the Node.js adapter], [
    RT_NEED_ADAPTER_SUPPORT
    AS_IF([test "$rt_build_COMMAND" = no], [RT_MISSING([the rt-timing command])])
    AC_COMPILE_IFELSE([AC_LANG_SOURCE([[char wide[sizeof(long) == 8 ? 1 : -1];]])], [],
      [RT_MISSING([a 64-bit system])])
  ])
])
