find_package(pugixml REQUIRED)
target_link_libraries(test_report PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml)
