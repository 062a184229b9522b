find_package(CLI11 REQUIRED)

# Neither library can include or link the loader or the interpreter, so it cannot share their faults.
foreach(part naive generate)
  file(GLOB part_sources CONFIGURE_DEPENDS differential/${part}/*.cpp)
  add_library(differential_${part} STATIC ${part_sources})
endforeach()
target_include_directories(differential_naive PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(differential_naive PUBLIC pagoda_syntax pagoda_shapes system::gmp)
target_link_libraries(differential_generate PUBLIC differential_naive)

add_executable(differential ${sources})
# Not -O0: the linker would take these copies of the standard library's templates for the whole program.
target_compile_options(differential PRIVATE -O1)
set_source_files_properties(differential/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(differential PRIVATE differential_generate pagoda_check pagoda_certificate CLI11::CLI11)
add_test(NAME generated_specs COMMAND differential --count 600 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME generated_proofs COMMAND differential --count 40 --family-every 1 --check-every 20
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
# The procedure for sums needs more time than the other proofs.
add_test(NAME generated_sums COMMAND differential --count 320 --family rows --stages smt,verify --proof-seconds 1
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME generated_arrays COMMAND differential --count 45 --family given_rows,given_graphs,numerals
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME generated_code COMMAND differential --count 60 --family nests,floods,nets --stages search,native
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME generated_routes COMMAND differential --count 60 --stages search,shortcuts,verify --family shuffles,collectors
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME generated_wide_rows COMMAND differential --count 8 --stages search,shortcuts --family wide_rows
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME mutants COMMAND differential --mutate tests/specs/examples --count 21
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME generated_ranges COMMAND differential --count 80 --stages search,shortcuts,verify --family brinks
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
# Discovery runs only in the stage `check`.
add_test(NAME generated_guesses
         COMMAND differential --count 24 --stages check --family
                 programs,scans,mergers,loops,rearranging,ways_on_a_counter,ways_on_a_row,clocks,mirrors,blockades,scales
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
# So do the parts of compound claims.
add_test(NAME generated_parts COMMAND differential --count 24 --stages check,verify --family figures
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME generated_questions COMMAND differential --count 40 --family asked_puzzles,asked_games
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME generated_pruning
         COMMAND differential --count 60 --family stones,clashes,tallies --stages search,shortcuts,verify
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME generated_game_sums
         COMMAND differential --count 80 --stages search,shortcuts,verify --family
                 summed_bags,summed_boards,summed_coins,summed_sizes
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
