target_link_libraries(test_format PRIVATE pagoda_certificate nlohmann_json::nlohmann_json)
add_test(NAME specs_are_formatted COMMAND pagoda fmt --check specs WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
