find_package(pugixml REQUIRED)
target_link_libraries(test_solution PRIVATE pagoda_check pugixml::pugixml)

# To accept a new text, send the command's output to the golden file.
foreach(problem soldiers:row_five mutilated:no_tiling divisor:even_wins)
  string(REPLACE ":" ";" problem ${problem})
  list(GET problem 0 spec)
  list(GET problem 1 claim)
  add_test(NAME solution_${spec} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND sh -c "\"$0\" verify specs/${spec}.pgd --proofs proofs --claim ${claim} --explain |
                          diff -u tests/solution/golden/${spec}.txt -" $<TARGET_FILE:pagoda>)
endforeach()

add_test(NAME solution_latex WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
         COMMAND sh -c "\"$0\" check \"$1\" --latex awkward.tex && pdflatex -halt-on-error -interaction=nonstopmode awkward.tex"
                 $<TARGET_FILE:pagoda> ${CMAKE_CURRENT_LIST_DIR}/awkward.pgd)
