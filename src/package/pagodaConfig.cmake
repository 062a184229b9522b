# Gives the library pagoda::pagoda, the program pagoda::program and the function pagoda_add_spec_tests.
include(${CMAKE_CURRENT_LIST_DIR}/pagodaTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/PagodaSpecs.cmake)
