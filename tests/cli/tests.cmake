add_dependencies(test_cli pagoda)
target_compile_definitions(test_cli PRIVATE PAGODA_PROGRAM="$<TARGET_FILE:pagoda>")
target_link_libraries(test_cli PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(test_cli PRIVATE PAGODA_SPECS_MODULE="${PROJECT_SOURCE_DIR}/src/package/PagodaSpecs.cmake"
                                            PAGODA_SOURCE="${PROJECT_SOURCE_DIR}" PAGODA_CMAKE="${CMAKE_COMMAND}")
