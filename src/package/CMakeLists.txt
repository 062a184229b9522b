include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
include(${CMAKE_CURRENT_SOURCE_DIR}/PagodaSpecs.cmake)

# Shared, and showing only what its header declares, so that users need none of pagoda's own dependencies.
add_library(pagoda_library SHARED library.cpp)
add_library(pagoda::pagoda ALIAS pagoda_library)
target_link_libraries(pagoda_library PRIVATE pagoda_check pagoda_certificate pagoda_report)
file(RELATIVE_PATH installed_program ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_BINDIR}/pagoda)
target_compile_definitions(pagoda_library PRIVATE PAGODA_INSTALLED_PROGRAM="${installed_program}"
                           PAGODA_BUILT_PROGRAM="../../pagoda")
add_dependencies(pagoda_library pagoda)
target_link_options(pagoda_library PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(pagoda_library PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(pagoda_library INTERFACE cxx_std_17)
set_target_properties(pagoda_library PROPERTIES
  OUTPUT_NAME pagoda EXPORT_NAME pagoda
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set_target_properties(pagoda PROPERTIES EXPORT_NAME program)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/pagoda)
write_basic_package_version_file(pagodaConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS pagoda pagoda_library EXPORT pagodaTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT pagodaTargets NAMESPACE pagoda:: DESTINATION ${package_folder})
install(FILES pagodaConfig.cmake PagodaSpecs.cmake ${CMAKE_CURRENT_BINARY_DIR}/pagodaConfigVersion.cmake
        DESTINATION ${package_folder})
install(DIRECTORY include/ TYPE INCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/specs ${PROJECT_SOURCE_DIR}/proofs DESTINATION ${CMAKE_INSTALL_DATADIR}/pagoda
        OPTIONAL)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/src/lsp/vscode/ DESTINATION ${CMAKE_INSTALL_DATADIR}/pagoda/editor
        PATTERN node_modules EXCLUDE PATTERN *.vsix EXCLUDE)

# The program prints these from its own flags, so they cannot go stale.
function(pagoda_install_printed name destination)
  set(file ${CMAKE_CURRENT_BINARY_DIR}/printed/${name})
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/printed)
  add_custom_command(OUTPUT ${file} COMMAND pagoda ${ARGN} > ${file} DEPENDS pagoda VERBATIM)
  add_custom_target(print_${name} ALL DEPENDS ${file})
  install(FILES ${file} DESTINATION ${destination})
endfunction()
pagoda_install_printed(pagoda.1 ${CMAKE_INSTALL_MANDIR}/man1 man)
pagoda_install_printed(pagoda ${CMAKE_INSTALL_DATADIR}/bash-completion/completions completion bash)
pagoda_install_printed(pagoda.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d completion fish)
pagoda_install_printed(_pagoda ${CMAKE_INSTALL_DATADIR}/zsh/site-functions completion zsh)
# Debian's zsh looks here instead.
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/printed/_pagoda DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC OPTIONAL)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The pagoda developers" CACHE STRING "The package's maintainer")
  set(CPACK_PACKAGE_DESCRIPTION
      "Write a game's rules and claims in a small spec. Pagoda proves each claim\nfor every size, or refutes it with a play that you can follow.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION math)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  # A large search compiles code for the spec at hand.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc | clang, libc6-dev")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cvc5, graphviz")
  include(CPack)
endif()
