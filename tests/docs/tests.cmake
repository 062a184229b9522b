add_executable(test_docs ${sources})
target_link_libraries(test_docs PRIVATE test_main pagoda_check)
add_test(NAME docs COMMAND test_docs WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
