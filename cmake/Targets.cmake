# The build tree is laid out as the install tree is, so that hone-worker is found the same way.
set(HONE_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(HONE_LIB_DIR ${PROJECT_BINARY_DIR}/lib)

# The language level and warnings of all of hone's own code.
function(hone_configure_target target)
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 20 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
    -Wno-missing-field-initializers $<$<BOOL:${HONE_WERROR}>:-Werror>)
endfunction()
