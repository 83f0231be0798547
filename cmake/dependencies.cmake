# Provides a dependency's target: the including project's own, else its package's, else one made
# from its header alone, which is all that a cross build needs. Further arguments are the
# definitions that the header then wants.
function(relane_find target package header)
  if(NOT TARGET ${target})
    find_package(${package} CONFIG QUIET)
  endif()
  if(NOT TARGET ${target})
    find_path(${package}_INCLUDE_DIR ${header} REQUIRED)
    add_library(${target} INTERFACE IMPORTED)
    target_include_directories(${target} INTERFACE ${${package}_INCLUDE_DIR})
    target_compile_definitions(${target} INTERFACE ${ARGN})
  endif()
endfunction()
