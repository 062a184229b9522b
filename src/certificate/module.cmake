target_compile_definitions(pagoda_certificate PRIVATE PAGODA_VERSION="${PROJECT_VERSION}")
