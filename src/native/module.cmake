pagoda_embed(pagoda_native ${CMAKE_CURRENT_LIST_DIR}/code/prelude.c)
pagoda_embed(pagoda_native ${CMAKE_CURRENT_LIST_DIR}/code/heap.c)
