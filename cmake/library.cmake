find_package(fmt REQUIRED)
find_package(tl-expected REQUIRED)

add_library(relane)
add_library(relane::relane ALIAS relane)
relane_configure(relane)
relane_add_folders(relane src/support src/isa src/ir src/analysis src/lift src/passes
                   src/resources src/spirv src/spirv_reader src/usc src/pipeline)
target_include_directories(relane PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(relane PUBLIC tl::expected PRIVATE fmt::fmt)
