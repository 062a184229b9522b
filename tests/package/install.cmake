# Installs BUILD, moves the result, and builds and tests the outside project against it.
set(work ${BUILD}/install-test)
file(REMOVE_RECURSE ${work})

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${work}/first)
foreach(file man/man1/pagoda.1 bash-completion/completions/pagoda zsh/site-functions/_pagoda
             fish/vendor_completions.d/pagoda.fish pagoda/editor/extension.js)
  run(grep -q pagoda ${work}/first/share/${file})
endforeach()
file(RENAME ${work}/first "${work}/moved here")
run(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR}/outside -B ${work}/outside "-DCMAKE_PREFIX_PATH=${work}/moved here"
    -DCMAKE_CXX_COMPILER=${COMPILER})
run(${CMAKE_COMMAND} --build ${work}/outside)
run(${CMAKE_CTEST_COMMAND} --test-dir ${work}/outside --output-on-failure --no-tests=error -R "^library$")
run(${CMAKE_CTEST_COMMAND} --test-dir ${work}/outside --output-on-failure --no-tests=error -R "^stones$")
file(REMOVE_RECURSE ${work})
