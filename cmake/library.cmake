include(cmake/dependencies.cmake)
relane_find(tl::expected tl-expected tl/expected.hpp)
relane_find(fmt::fmt fmt fmt/core.h FMT_HEADER_ONLY)
relane_find(SPIRV-Headers::SPIRV-Headers SPIRV-Headers spirv/unified1/spirv.hpp)
find_path(xxHash_INCLUDE_DIR xxhash.h REQUIRED)

# `relane` is what programs link. The tools and tests call its private functions too, so they link
# `relane_internal`: the same library if it is static, or else an archive of the same objects.
if(BUILD_SHARED_LIBS)
  set(libraries relane relane_internal)
  set(compiled relane_internal)
  add_library(relane_internal STATIC EXCLUDE_FROM_ALL)
  set_target_properties(relane_internal PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_definitions(relane_internal PRIVATE RELANE_BUILDING_SHARED)

  add_library(relane SHARED $<TARGET_OBJECTS:relane_internal>)
  # Until 1.0, a minor version may change the binary interface.
  set_target_properties(relane PROPERTIES VERSION ${PROJECT_VERSION} LINKER_LANGUAGE CXX
                        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
    target_link_options(relane PRIVATE LINKER:--version-script=${exports})
    set_target_properties(relane PROPERTIES LINK_DEPENDS ${exports})
  endif()
else()
  set(libraries relane)
  set(compiled relane)
  add_library(relane STATIC)
  add_library(relane_internal ALIAS relane)
endif()
add_library(relane::relane ALIAS relane)

relane_configure(${compiled})
relane_add_folders(${compiled} src/support src/isa src/ir src/analysis src/lift src/passes
                   src/resources src/routes src/spirv src/spirv_reader src/usc src/pipeline
                   src/embedding src/front)
target_include_directories(${compiled} SYSTEM PRIVATE ${xxHash_INCLUDE_DIR})
target_link_libraries(${compiled} PRIVATE $<BUILD_INTERFACE:SPIRV-Headers::SPIRV-Headers>)
set_target_properties(${compiled} PROPERTIES CXX_VISIBILITY_PRESET hidden
                                             VISIBILITY_INLINES_HIDDEN ON)
set_source_files_properties(src/embedding/version.cpp PROPERTIES
                            COMPILE_DEFINITIONS RELANE_VERSION="${PROJECT_VERSION}")

foreach(target IN LISTS libraries)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${target} PUBLIC tl::expected PRIVATE fmt::fmt)
endforeach()
