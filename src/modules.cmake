# pagoda_find_library(NAME HEADER file LIBRARIES lib...) makes the target system::NAME.
function(pagoda_find_library name)
  cmake_parse_arguments(arg "" "HEADER" "LIBRARIES" ${ARGN})
  add_library(system::${name} INTERFACE IMPORTED GLOBAL)
  find_path(${name}_INCLUDE_DIR ${arg_HEADER} REQUIRED)
  target_include_directories(system::${name} INTERFACE ${${name}_INCLUDE_DIR})
  foreach(library IN LISTS arg_LIBRARIES)
    find_library(${library}_LIBRARY ${library} REQUIRED)
    target_link_libraries(system::${name} INTERFACE ${${library}_LIBRARY})
  endforeach()
endfunction()

# pagoda_precompile(TARGET): under PAGODA_PRECOMPILE, all targets share one precompiled standard library.
option(PAGODA_PRECOMPILE "Precompile the standard headers, for quick rebuilds file by file" OFF)
function(pagoda_precompile target)
  if(NOT PAGODA_PRECOMPILE)
    return()
  endif()
  target_compile_options(${target} PRIVATE -fPIC)  # for programs too, or they could not share it
  if(NOT target STREQUAL "pagoda_support")
    target_precompile_headers(${target} REUSE_FROM pagoda_support)
  else()
    target_precompile_headers(${target} PRIVATE <algorithm> <chrono> <filesystem> <functional> <map> <memory>
                              <optional> <random> <set> <string> <unordered_map> <variant> <vector>)
  endif()
endfunction()

# pagoda_module(NAME USES module-or-target... PRIVATE target...) builds src/NAME as pagoda_NAME.
# A module's include path holds a link to its own folder alone, so a wrong-way include fails to build.
# A module.cmake in the folder may add to the target.
function(pagoda_module name)
  cmake_parse_arguments(arg "" "" "USES;PRIVATE" ${ARGN})
  set(folder ${CMAKE_CURRENT_SOURCE_DIR}/${name})
  set(include_root ${PROJECT_BINARY_DIR}/modules/${name})
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${folder} ${include_root}/${name} SYMBOLIC)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(pagoda_${name} STATIC ${sources})
  target_include_directories(pagoda_${name} PUBLIC ${include_root})
  foreach(used IN LISTS arg_USES)
    if(TARGET pagoda_${used})
      set(used pagoda_${used})
    endif()
    target_link_libraries(pagoda_${name} PUBLIC ${used})
  endforeach()
  target_link_libraries(pagoda_${name} PRIVATE ${arg_PRIVATE})
  pagoda_precompile(pagoda_${name})
  include(${folder}/module.cmake OPTIONAL)
endfunction()

# pagoda_embed(TARGET FILE) lets TARGET's sources say `#include "FILE.inc"` for FILE's text as a literal.
function(pagoda_embed target file)
  get_filename_component(name ${file} NAME)
  set(folder ${PROJECT_BINARY_DIR}/embedded/${target})
  file(READ ${file} text)
  file(CONFIGURE OUTPUT ${folder}/${name}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  target_include_directories(${target} PRIVATE ${folder})
endfunction()
