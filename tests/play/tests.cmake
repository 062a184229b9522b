add_dependencies(test_play pagoda)
target_compile_definitions(test_play PRIVATE PAGODA_PROGRAM="$<TARGET_FILE:pagoda>")
target_link_libraries(test_play PRIVATE util)
