foreach(asset report.css solution.css drawing.js boards.js charts.js stepper.js page.js)
  pagoda_embed(pagoda_report ${CMAKE_CURRENT_LIST_DIR}/html/${asset})
endforeach()
