# A Vulkan driver for the tests: RADV compiles, and the interpreter runs the AMD code that results.
# It is a shared object, so it builds its own position-independent copy of the interpreter.
add_library(relane_radv_interpreter OBJECT)
relane_add_folders(relane_radv_interpreter src/support src/isa tools/interp)
set_target_properties(relane_radv_interpreter PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_library(relane_radv MODULE)
relane_add_folders(relane_radv tools/radv_host)
target_link_libraries(relane_radv PRIVATE relane_radv_interpreter ${CMAKE_DL_LIBS})
target_link_options(relane_radv PRIVATE LINKER:--no-undefined)

foreach(target relane_radv_interpreter relane_radv)
  relane_configure(${target})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include
                                               ${PROJECT_SOURCE_DIR}/tools)
  target_link_libraries(${target} PRIVATE tl::expected fmt::fmt Vulkan::Headers)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON
                                             CXX_VISIBILITY_PRESET hidden
                                             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endforeach()

file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/bin/radv_host.json CONTENT [[
{
  "file_format_version": "1.0.0",
  "ICD": {"library_path": "./$<TARGET_FILE_NAME:relane_radv>", "api_version": "1.3.230"}
}
]])
