set_source_files_properties(${folder}/flags.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(pagoda_cli PRIVATE PAGODA_VERSION="${PROJECT_VERSION}")
