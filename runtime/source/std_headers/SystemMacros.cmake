# hone_system_macros(<variable> <compiler> <scratch file>)
# Asks the compiler for the macros of the C headers, which are nvcc's too. The text has a line
# `"HEADER"` for each header, and then `@"NAME" EXPANSION` for each macro that takes no arguments.
# The compiler's own limits and types come under `"predefined"`.
function(hone_system_macros variable compiler scratch)
  function(preprocess output)
    execute_process(COMMAND ${compiler} -std=gnu++17 -D__CUDACC__ -w -E -P ${ARGN} -x c++ ${scratch}
      OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
    set(${output} "${text}" PARENT_SCOPE)
  endfunction()

  set(all "")
  foreach(header predefined ctype.h endian.h errno.h fcntl.h fenv.h float.h inttypes.h limits.h
      locale.h math.h signal.h stddef.h stdint.h stdio.h stdlib.h string.h sys/types.h time.h
      unistd.h wchar.h)
    if(header STREQUAL "predefined")
      set(include "")
      set(pattern "__(SIZEOF_|(U?INT|S?CHAR|SHRT|LONG|SIZE|PTRDIFF|WCHAR|WINT|SIG)[A-Z0-9_]*_[MTWU]|(FLT|L?DBL)_)[A-Z0-9_]*")
    else()
      set(include -include ${header})
      set(pattern "[A-Za-z][A-Za-z0-9_]*")
    endif()
    file(WRITE ${scratch} "")
    preprocess(definitions -dM ${include})
    string(REGEX MATCHALL "#define ${pattern}[ \n]" names "${definitions}")
    list(TRANSFORM names REPLACE "#define ([^ \n]*)[ \n]" "@\"\\1\" \\1\n")
    # NVRTC has no types wider than double, and -std=c++17 takes the last two away.
    list(FILTER names EXCLUDE REGEX "\"(__SIZEOF_FLOAT[0-9]+__|NULL|linux|unix)\"")
    list(SORT names)
    list(JOIN names "" questions)
    file(WRITE ${scratch} "\"${header}\"\n${questions}")
    preprocess(answers ${include})
    string(FIND "${answers}" "\"${header}\"\n" start REVERSE)
    string(SUBSTRING "${answers}" ${start} -1 answers)
    string(APPEND all "${answers}")
  endforeach()
  set(${variable} "${all}" PARENT_SCOPE)
endfunction()
