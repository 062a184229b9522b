# A sanitized library works only in a program that is built the same way.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_test(NAME package COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DCOMPILER=${CMAKE_CXX_COMPILER}
                                -P ${CMAKE_CURRENT_LIST_DIR}/install.cmake)
endif()
