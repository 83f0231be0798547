find_package(SPIRV-Tools REQUIRED)

add_library(relane_fuzz_targets STATIC capture_target.cpp compile_input.cpp judge.cpp meter.cpp
            program_target.cpp spirv_target.cpp targets.cpp
            ../tests/end_to_end/differ/grammar.cpp
            ../tests/end_to_end/differ/random_program.cpp)
relane_configure(relane_fuzz_targets)
target_include_directories(relane_fuzz_targets PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(relane_fuzz_targets PUBLIC relane_harness relane_runner SPIRV-Tools-static)

add_executable(relane_flips flips_main.cpp)
relane_configure(relane_flips)
target_link_libraries(relane_flips PRIVATE relane_fuzz_targets CLI11::CLI11)

if(RELANE_LIBFUZZER)
  add_executable(relane_fuzzer libfuzzer_main.cpp)
  relane_configure(relane_fuzzer)
  target_link_options(relane_fuzzer PRIVATE -fsanitize=fuzzer)
  target_link_libraries(relane_fuzzer PRIVATE relane_fuzz_targets)
endif()
