find_package(doctest REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(test_main STATIC main.cpp)
target_link_libraries(test_main PUBLIC doctest::doctest)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

# tests/NAME/*.cpp is the program test_NAME for src/NAME; a tests.cmake beside them may add to it.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(name IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  if(sources AND TARGET pagoda_${name})
    add_executable(test_${name} ${sources})
    target_compile_options(test_${name} PRIVATE -O0)
    pagoda_precompile(test_${name})
    target_link_libraries(test_${name} PRIVATE test_main pagoda_${name} pagoda_elaborate)
    add_test(NAME ${name} COMMAND test_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${name}/tests.cmake)
    include(${name}/tests.cmake)
  endif()
endforeach()

include(${PROJECT_SOURCE_DIR}/src/package/PagodaSpecs.cmake)
# The timeout is generous so that no verdict depends on the machine's load.
pagoda_add_spec_tests(specs OPTIONS --timeout 120)
file(GLOB releases CONFIGURE_DEPENDS released/*)
foreach(release IN LISTS releases)
  pagoda_add_spec_tests(${release} PROOFS ${release} OPTIONS --timeout 120)
endforeach()

# As a user runs them, with the default limits and the whole machine.
add_test(NAME check_specs COMMAND pagoda check specs)
add_test(NAME verify_specs COMMAND pagoda verify specs --proofs proofs)
set_tests_properties(check_specs verify_specs PROPERTIES RUN_SERIAL ON WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
