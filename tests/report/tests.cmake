find_package(pugixml REQUIRED)
target_link_libraries(test_report PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml)
add_dependencies(test_report pagoda)
target_compile_definitions(test_report PRIVATE PAGODA_PROGRAM="$<TARGET_FILE:pagoda>")
