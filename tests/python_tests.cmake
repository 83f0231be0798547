# The tests that drive the command: tests/command, and a sample of each long suite.
find_program(RELANE_PYTHON python3 HINTS /usr/bin REQUIRED)

function(relane_add_python_test name)
  add_test(NAME ${name} COMMAND ${RELANE_PYTHON} ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
                       "PYTHONPATH=${PROJECT_SOURCE_DIR}/tools;RELANE=$<TARGET_FILE:relane_cli>")
endfunction()

function(relane_add_suite_sample name suite)
  relane_add_python_test(${name} -m conformance ${suite} --relane $<TARGET_FILE:relane_cli>
                         --folder ${CMAKE_CURRENT_BINARY_DIR}/${name} --jobs 1 ${ARGN})
endfunction()

relane_add_python_test(command -m unittest discover ${CMAKE_CURRENT_SOURCE_DIR}/command)
relane_add_python_test(tools -m unittest discover ${CMAKE_CURRENT_SOURCE_DIR}/tools)
relane_add_python_test(demo -m demo $<TARGET_FILE:relane_cli>)
relane_add_suite_sample(piglit piglit --sample)
relane_add_suite_sample(piglit_interpreted piglit --sample --on interpreter)
relane_add_suite_sample(piglit_fallbacks piglit --sample --target gfx1013 --page-table
                        --without storage8 --without storage16)
relane_add_suite_sample(rocrand rocrand --filter "philox through|Ij20uniform")
relane_add_suite_sample(kernels kernels --small --runs 1)
relane_add_suite_sample(roundtrip roundtrip --shader pbr --shader foliage --shader matrix_product
                        --shader wave_prefix_sum)
relane_add_suite_sample(images_sample images --every 19 --filter "^gfx(700|1030)")
relane_add_suite_sample(usc_sample usc --quick)
