# One file for each folder, so that the module builds on several cores.
set_target_properties(pagoda_solution PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH parent)
  cmake_path(GET parent FILENAME group)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()
