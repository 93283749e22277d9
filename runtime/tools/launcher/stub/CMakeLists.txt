# The stub goes into other people's programs, so none of this build's flags may reach it: no
# sanitizer, coverage, debug information or link-time optimisation.
set(hone_in_runtime OFF)
string(TOUPPER "${CMAKE_BUILD_TYPE};${CMAKE_CONFIGURATION_TYPES}" configurations)
foreach(configuration ${configurations})
  set(CMAKE_CXX_FLAGS_${configuration} "")
endforeach()
set(CMAKE_CXX_FLAGS "")
set_property(DIRECTORY PROPERTY COMPILE_OPTIONS "")

file(GLOB stub_sources CONFIGURE_DEPENDS *.cpp)
add_library(hone_stub STATIC ${stub_sources})
hone_configure_target(hone_stub)
target_include_directories(hone_stub PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_compile_options(hone_stub PRIVATE -O2 -fno-exceptions -fno-rtti -fno-stack-protector
  -fasynchronous-unwind-tables -fno-ident)
# A program keeps its protection of control flow only if every part of it has that.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  target_compile_options(hone_stub PRIVATE -fcf-protection=full)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64")
  target_compile_options(hone_stub PRIVATE -mbranch-protection=standard)
endif()
# The linker puts a section of another name after the program's code, which so stays where it was.
# Moving a hot loop by 16 bytes can cost it a tenth of its speed.
add_custom_command(TARGET hone_stub POST_BUILD VERBATIM COMMAND ${CMAKE_OBJCOPY}
  --rename-section .text=.hone.text --rename-section .text.unlikely=.hone.cold
  --rename-section .text.unlikely.=.hone.cold $<TARGET_FILE:hone_stub>)
set_target_properties(hone_stub PROPERTIES
  PREFIX "" OUTPUT_NAME hone-stub INTERPROCEDURAL_OPTIMIZATION OFF)
hone_place_target(hone_stub ${HONE_LIB_DIR}/hone)
