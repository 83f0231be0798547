# Builds alone against an installed relane, or as a part of relane's own build.
cmake_minimum_required(VERSION 3.25)
project(relane_examples LANGUAGES C CXX)

if(NOT TARGET relane::relane)
  find_package(relane 0.1 REQUIRED)
endif()
enable_testing()

add_executable(example_compile compile.c)
target_link_libraries(example_compile PRIVATE relane::relane)
add_test(NAME example_compile COMMAND example_compile scale.spv)

find_package(Vulkan QUIET)
if(Vulkan_FOUND)
  find_package(Threads REQUIRED)
  add_library(example_emulator STATIC host/buffer_cache.cpp host/emulator.cpp host/game.cpp
                                      host/gpu.cpp host/pipeline_cache.cpp host/texture_cache.cpp)
  target_include_directories(example_emulator PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(example_emulator PUBLIC relane::relane Vulkan::Vulkan Threads::Threads)
  add_executable(example_host host/main.cpp)
  target_link_libraries(example_host PRIVATE example_emulator)
  add_test(NAME example_host COMMAND example_host)
endif()
