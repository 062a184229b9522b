cmake_minimum_required(VERSION 3.22)
project(pagoda VERSION 0.1.6 LANGUAGES C CXX
        DESCRIPTION "Proves or refutes claims about games and puzzles")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

option(PAGODA_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PAGODA_WERROR "Treat compiler warnings as errors" OFF)

# The tables of operators and forms are switches, which must be complete in any build.
add_compile_options(-Wall -Wextra -Wconversion -Werror=switch $<$<BOOL:${PAGODA_WERROR}>:-Werror>)

add_subdirectory(src)
if(PAGODA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
