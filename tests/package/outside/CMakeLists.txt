# A project of someone else's, which knows pagoda only as it is installed.
cmake_minimum_required(VERSION 3.22)
project(outside LANGUAGES CXX)

find_package(pagoda 0.1 REQUIRED)
find_package(doctest REQUIRED)
enable_testing()

add_executable(outside outside.cpp)
target_link_libraries(outside PRIVATE pagoda::pagoda doctest::doctest)
add_test(NAME library COMMAND outside WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

pagoda_add_spec_tests(stones.pgd)
