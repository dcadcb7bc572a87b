AC_DEFUN([RT_CHECK_COMMAND], [
  RT_PART([command], [COMMAND], [the rt-timing command], [RT_NEED_MODULE([JANSSON], [jansson])])
])
