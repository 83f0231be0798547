include(cmake/dependencies.cmake)
relane_find(tl::expected tl-expected tl/expected.hpp)
relane_find(fmt::fmt fmt fmt/core.h FMT_HEADER_ONLY)
relane_find(SPIRV-Headers::SPIRV-Headers SPIRV-Headers spirv/unified1/spirv.hpp)
find_path(xxHash_INCLUDE_DIR xxhash.h REQUIRED)

add_library(relane)
add_library(relane::relane ALIAS relane)
relane_configure(relane)
relane_add_folders(relane src/support src/isa src/ir src/analysis src/lift src/passes
                   src/resources src/spirv src/spirv_reader src/usc src/pipeline src/embedding)
target_include_directories(relane PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_include_directories(relane SYSTEM PRIVATE ${xxHash_INCLUDE_DIR})
target_link_libraries(relane PUBLIC tl::expected
                             PRIVATE fmt::fmt $<BUILD_INTERFACE:SPIRV-Headers::SPIRV-Headers>)
set_source_files_properties(src/embedding/version.cpp PROPERTIES
                            COMPILE_DEFINITIONS RELANE_VERSION="${PROJECT_VERSION}")

# Until 1.0, a minor version may change the binary interface.
set_target_properties(relane PROPERTIES VERSION ${PROJECT_VERSION}
                                        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                                        WINDOWS_EXPORT_ALL_SYMBOLS ON)
if(CMAKE_POSITION_INDEPENDENT_CODE OR BUILD_SHARED_LIBS)
  target_compile_options(relane PRIVATE $<$<PLATFORM_ID:Linux,Android>:-fno-semantic-interposition>)
endif()
