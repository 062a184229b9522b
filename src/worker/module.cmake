# Every program that uses the solver gets this module, though nothing calls it. A shared library does not.
set(is_program $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
target_link_libraries(pagoda_smt INTERFACE $<${is_program}:pagoda_worker>)
target_link_options(pagoda_worker INTERFACE LINKER:-u,pagoda_serve_if_worker)
if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
  target_compile_definitions(pagoda_worker PRIVATE PAGODA_SANITIZED)
endif()
