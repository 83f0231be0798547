# Gives a target the project's language level, warnings and private headers.
function(relane_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP
                                             COMPILE_WARNING_AS_ERROR ${RELANE_WERROR})
  if(NOT MSVC)
    # Without contraction, host arithmetic rounds where the source says that it does.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                                             -ffp-contract=off)
  endif()
endfunction()

# Adds every source under each folder to a target. A unity build compiles a folder at a time.
function(relane_add_folders target)
  foreach(folder IN LISTS ARGN)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
    target_sources(${target} PRIVATE ${sources})
  endforeach()
endfunction()
