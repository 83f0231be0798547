# The tests that drive the command: tests/tools/cli, and a sample of each long suite.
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

relane_add_python_test(command -m unittest discover ${CMAKE_CURRENT_SOURCE_DIR}/tools/cli)
relane_add_python_test(tools -m unittest discover ${CMAKE_CURRENT_SOURCE_DIR}/tools)
relane_add_python_test(demo -m demo $<TARGET_FILE:relane_cli>)
relane_add_suite_sample(piglit piglit --sample)
relane_add_suite_sample(piglit_interpreted piglit --sample --on interpreter)
relane_add_suite_sample(piglit_fallbacks piglit --sample --target gfx1013 --page-table
                        --without storage8 --without storage16)
relane_add_suite_sample(piglit_glsl piglit-glsl --sample)
relane_add_suite_sample(piglit_glsl_interpreted piglit-glsl --sample --on interpreter)
relane_add_suite_sample(rocrand rocrand --filter "philox through|Ij20uniform")
relane_add_suite_sample(kernels kernels --small --runs 1)
relane_add_suite_sample(roundtrip roundtrip --shader pbr --shader private_arrays
                        --shader foliage --shader matrix_product --shader wave_prefix_sum)
relane_add_suite_sample(roundtrip_descriptors roundtrip --shader splat_layers --shader packed_streams
                        --shader weighted_resolve --filter "(700|w32)$")
relane_add_suite_sample(roundtrip_stages roundtrip --shader grass_blades --shader pn_triangles
                        --shader streamed_particles
                        --filter "(700|ngg|culling|w32-ngg/no-stages)$|w32/")
relane_add_suite_sample(rays rays --scene instances --filter "w32(-software)?$")
relane_add_suite_sample(images_sample images --every 19 --filter "^gfx(700|1030)")
relane_add_suite_sample(usc_sample usc --quick)

# A share of four suites on each other driver, which only `--build-config drivers` runs.
function(relane_add_driver_share driver suite program)
  set(name ${suite}_on_${driver})
  add_test(NAME ${name} CONFIGURATIONS drivers
           COMMAND ${RELANE_PYTHON} -m conformance ${suite} --driver ${driver} --jobs 1
                   --relane $<TARGET_FILE:${program}> --folder ${CMAKE_CURRENT_BINARY_DIR}/${name}
                   ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS drivers
                                          ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tools)
endfunction()

relane_add_driver_share(swiftshader cases relane_differ --every 3)
relane_add_driver_share(swiftshader random relane_differ --count 12)
relane_add_driver_share(swiftshader alu test_alu --quick --filter "EveryOpcode.*_shader$")
relane_add_driver_share(swiftshader roundtrip relane_cli --shader pbr --shader morton_keys
                        --shader wave_compaction)
set(first_seed 0)
foreach(family bonaire navi10 navi21)
  relane_add_driver_share(radv-${family} cases relane_differ)
  relane_add_driver_share(radv-${family} random relane_differ --first ${first_seed} --count 40)
  relane_add_driver_share(radv-${family} alu test_alu --quick --filter "Opcode.*_shader$")
  relane_add_driver_share(radv-${family} roundtrip relane_cli --shader pbr --shader foliage
                          --shader texture_shapes --shader wave_compaction)
  math(EXPR first_seed "${first_seed} + 100")
endforeach()
