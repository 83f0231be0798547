find_package(Vulkan REQUIRED)
find_program(GLSLANG_VALIDATOR glslangValidator REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_path(MSGPACK_INCLUDE_DIR msgpack/unpack.hpp REQUIRED)

# What the command and the tests share, and the library leaves out.
add_library(relane_runner STATIC)
relane_configure(relane_runner)
relane_add_folders(relane_runner tools/container tools/interp tools/runner tools/simulator)
target_link_libraries(relane_runner PUBLIC relane_internal fmt::fmt Vulkan::Vulkan
                                           nlohmann_json::nlohmann_json PNG::PNG)
target_include_directories(relane_runner PUBLIC tools)
target_include_directories(relane_runner SYSTEM PRIVATE ${MSGPACK_INCLUDE_DIR})

# The runner's own shaders become arrays in headers. They are compiled at configure time, so that
# the lint needs no build.
function(relane_embed_shader name source)
  set(source ${PROJECT_SOURCE_DIR}/${source})
  set(header ${PROJECT_BINARY_DIR}/generated/${name}.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  execute_process(COMMAND ${GLSLANG_VALIDATOR} -V --quiet ${ARGN} --variable-name ${name}
                          -o ${header}.new ${source} COMMAND_ERROR_IS_FATAL ANY)
  file(COPY_FILE ${header}.new ${header} ONLY_IF_DIFFERENT)
endfunction()

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
relane_embed_shader(copy_to_planes tools/runner/vulkan/copy_samples.comp -DTO_PLANES)
relane_embed_shader(copy_from_planes tools/runner/vulkan/copy_samples.comp)
target_include_directories(relane_runner SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated)

find_package(CLI11 REQUIRED)
find_package(SPIRV-Tools REQUIRED)
find_package(Threads REQUIRED)

add_executable(relane_cli)
relane_configure(relane_cli)
relane_add_folders(relane_cli tools/cli)
set_target_properties(relane_cli PROPERTIES OUTPUT_NAME relane)
target_compile_definitions(relane_cli PRIVATE RELANE_VERSION="${PROJECT_VERSION}")
target_link_libraries(relane_cli PRIVATE relane_runner CLI11::CLI11 SPIRV-Tools-static
                                         Threads::Threads)

# The page of `relane explain` is built into the command.
block()
  set(folder ${PROJECT_SOURCE_DIR}/tools/cli/page)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
               ${folder}/page.html ${folder}/page.css ${folder}/page.js)
  file(READ ${folder}/page.html page)
  file(READ ${folder}/page.css style)
  file(READ ${folder}/page.js script)
  string(CONFIGURE "${page}" page @ONLY)
  configure_file(tools/cli/explain_page.hpp.in generated/explain_page.hpp @ONLY)
  target_include_directories(relane_cli PRIVATE ${PROJECT_BINARY_DIR}/generated)
endblock()
