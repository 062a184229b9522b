find_package(CLI11 REQUIRED)
add_executable(differential ${sources})
set_source_files_properties(differential/main.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(differential PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(differential PRIVATE pagoda_check pagoda_certificate CLI11::CLI11)
add_test(NAME generated_specs COMMAND differential --count 63 --native-every 6 --check-every 30
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME mutants COMMAND differential --mutate tests/specs/examples --count 21
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
