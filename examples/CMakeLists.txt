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
  add_executable(example_host host/main.cpp host/gpu.cpp)
  target_link_libraries(example_host PRIVATE relane::relane Vulkan::Vulkan)
  add_test(NAME example_host COMMAND example_host)
endif()
