find_package(GTest REQUIRED)
find_package(SPIRV-Tools REQUIRED)

# Optimising the tests' own code takes longer than it saves.
add_compile_options($<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)

add_library(relane_harness STATIC)
relane_configure(relane_harness)
relane_add_folders(relane_harness tests/harness)
target_include_directories(relane_harness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(relane_harness PUBLIC RELANE_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
set(RELANE_TOOL_CACHE_DIR ${PROJECT_BINARY_DIR}/tool-cache CACHE PATH
    "Where the tests keep what LLVM and glslang have built for them")
set_source_files_properties(harness/assemble.cpp PROPERTIES COMPILE_DEFINITIONS
                            RELANE_TOOL_CACHE_DIR="${RELANE_TOOL_CACHE_DIR}")
target_link_libraries(relane_harness PUBLIC relane_runner SPIRV-Tools-static GTest::gmock)

# Each folder with *_test.cpp files in it becomes one program, test_FOLDER.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(TRANSFORM test_sources REPLACE "/[^/]*$" "" OUTPUT_VARIABLE test_folders)
list(REMOVE_DUPLICATES test_folders)
foreach(folder IN LISTS test_folders)
  cmake_path(GET folder FILENAME name)
  add_executable(test_${name})
  relane_configure(test_${name})
  relane_add_folders(test_${name} tests/${folder})
  target_link_libraries(test_${name} PRIVATE relane_harness GTest::gtest_main)
  add_test(NAME ${name} COMMAND test_${name} --gtest_brief=1)
endforeach()

find_package(CLI11 REQUIRED)
add_executable(relane_differ)
relane_configure(relane_differ)
relane_add_folders(relane_differ tests/end_to_end/differ)
target_link_libraries(relane_differ PRIVATE relane_harness CLI11::CLI11)
add_test(NAME random COMMAND relane_differ random --count 12)
target_link_libraries(test_fuzz PRIVATE relane_fuzz_targets)
target_link_libraries(test_example PRIVATE example_emulator)
set_tests_properties(example PROPERTIES ENVIRONMENT VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
                                        FAIL_REGULAR_EXPRESSION "Validation Error")

include(python_tests.cmake)
