add_dependencies(test_lsp pagoda)
target_link_libraries(test_lsp PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(test_lsp PRIVATE PAGODA_PROGRAM="$<TARGET_FILE:pagoda>")

add_test(NAME lsp_in_neovim COMMAND nvim --headless -u NONE -i NONE -n -S ${CMAKE_CURRENT_LIST_DIR}/neovim.lua)
set_tests_properties(lsp_in_neovim PROPERTIES TIMEOUT 600 ENVIRONMENT
  "PAGODA=$<TARGET_FILE:pagoda>;XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/neovim;XDG_STATE_HOME=${PROJECT_BINARY_DIR}/neovim")
