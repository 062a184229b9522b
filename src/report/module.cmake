# The page's opponent and its tables come from solving small games.
target_link_libraries(pagoda_report PRIVATE pagoda_search)

file(GLOB assets CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/html/*.css ${CMAKE_CURRENT_LIST_DIR}/html/*.js)
foreach(asset IN LISTS assets)
  pagoda_embed(pagoda_report ${asset})
endforeach()
