/* relane's C API. It mirrors the C++ one, whose headers say what each field means.
 *
 * - A struct that starts with `struct_size` may gain fields at its end. Prepare one that relane
 *   reads with its `_init` function; set `struct_size` in one that relane fills.
 * - A function that can fail returns a status. If `error` is not null it then receives the
 *   details, which the caller destroys. No exception leaves any function.
 * - A pointer into a handle is valid until the handle changes or is destroyed.
 * - Given a null handle, a function returns RELANE_INVALID_INPUT, or else null, zero or false, or
 *   does nothing. */
#ifndef RELANE_RELANE_H
#define RELANE_RELANE_H

/* NOLINTBEGIN(readability-identifier-naming) */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "export.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct relane_error relane_error;
typedef struct relane_analysis relane_analysis;
typedef struct relane_resolution relane_resolution;
typedef struct relane_module relane_module;
typedef struct relane_program relane_program;
typedef struct relane_cache relane_cache;

/* Such as "0.1.0". */
RELANE_API const char* relane_version(void);

/* Errors */

typedef enum relane_status {
  RELANE_OK,
  RELANE_INVALID_INPUT,
  RELANE_UNSUPPORTED,
  RELANE_MISSING_FEATURE,
  RELANE_LIMIT_EXCEEDED,
  RELANE_INTERNAL,
  RELANE_OUT_OF_MEMORY /* It comes with no relane_error. */
} relane_status;

/* One line: the cause, then the offset and instruction where there are any. Takes null too. */
RELANE_API const char* relane_error_message(const relane_error* error);
/* Bytes from the start of the code, or -1. */
RELANE_API int64_t relane_error_offset(const relane_error* error);
/* The approximation that would let the shader compile, or null. */
RELANE_API const char* relane_error_approximation(const relane_error* error);
/* Which part of a program is the cause. */
RELANE_API uint32_t relane_error_part(const relane_error* error);
RELANE_API void relane_error_destroy(relane_error* error);

/* The guest */

enum { RELANE_GFX700, RELANE_GFX1013, RELANE_GFX1030, RELANE_PS4, RELANE_PS4_PRO, RELANE_PS5 };
enum {
  RELANE_COMPUTE,
  RELANE_VERTEX,
  RELANE_PIXEL,
  RELANE_GEOMETRY,
  RELANE_HULL,
  RELANE_DOMAIN,
  RELANE_COPY
};
enum { RELANE_FLOATS_DEFAULT, RELANE_FLOATS_STRICT };
enum { RELANE_READ_OK, RELANE_READ_UNMAPPED, RELANE_READ_GPU_OWNED };

typedef struct relane_memory {
  /* Fills all of `out` and returns RELANE_READ_OK, or says why not. */
  uint32_t (*read)(void* context, uint64_t address, void* out, size_t size);
  void* context;
} relane_memory;

typedef struct relane_register {
  uint32_t address;
  uint32_t value;
} relane_register;

typedef struct relane_shader {
  size_t struct_size;
  const void* code;
  size_t code_size;
  const relane_register* registers;
  size_t register_count;
  const uint32_t* user_data;
  size_t user_data_count;
  uint32_t arch;
  uint32_t stage;
  uint32_t wave_size;
  uint32_t entry;
  uint32_t user_sgpr_count;
  uint32_t workgroup_size[3];
  uint32_t lds_bytes;
  uint32_t scratch_bytes;
  uint32_t float_policy;
  uint32_t keep_waves;
  uint8_t target_swizzles[8][4];
} relane_shader;

RELANE_API void relane_shader_init(relane_shader* shader, size_t struct_size);

typedef struct relane_draw {
  size_t struct_size;
  const uint32_t* user_data;
  size_t user_data_count;
  uint64_t code_address;
  const relane_register* registers;
  size_t register_count;
  uint32_t count;
  uint32_t instances;
  uint32_t base_vertex;
  uint32_t index_bytes;
  uint64_t index_address;
  uint64_t indirect_address;
  uint32_t dimensions[3];
  uint32_t base_vertex_location;
  uint32_t start_instance_location;
  uint32_t first_index;
  uint32_t first_vertex;
  uint32_t start_instance;
} relane_draw;

RELANE_API void relane_draw_init(relane_draw* draw, size_t struct_size);

/* The host */

/* The bit of the feature with a name such as "storage8", or 0 if there is none. */
RELANE_API uint64_t relane_feature(const char* name);

enum { RELANE_ADDRESSING_DIRECT, RELANE_ADDRESSING_PAGE_TABLE };

/* Stands for every approximation. */
#define RELANE_ALL_APPROXIMATIONS "all"

/* Host, Layout and the rest of EmitOptions. */
typedef struct relane_target {
  size_t struct_size;
  const char* const* allowed_approximations;
  size_t allowed_approximation_count;
  uint64_t features;
  uint32_t subgroup_size;
  uint32_t shared_memory_bytes;
  uint32_t max_workgroup_invocations;
  uint32_t max_uniform_buffer_bytes;
  uint32_t buffer_offset_alignment;
  uint32_t set;
  uint32_t first_binding;
  uint32_t push_constant_offset;
  uint32_t push_constant_bytes;
  uint32_t addressing;
  uint32_t address_bits;
  uint32_t page_bits;
  uint32_t directory_bits;
  uint32_t next_stage_inputs;
  uint32_t max_table_entries;
  uint32_t uniform_bounds_granularity;
  uint32_t guest_offsets;
  uint32_t reserved; /* Leave it zero. */
  uint32_t max_workgroup_size[3];
  uint32_t max_storage_buffer_bytes;
  uint32_t private_memory_bytes;
  uint32_t uniform_offset_alignment;
  uint64_t missing_formats[3];
} relane_target;

RELANE_API void relane_target_init(relane_target* target, size_t struct_size);

/* Analyse: once for each shader. Threads may share the result. */

typedef struct relane_key {
  const uint32_t* words;
  size_t word_count;
} relane_key;

enum { RELANE_PER_LANE, RELANE_WHOLE_WAVE, RELANE_NARROW_WAVE };

/* `memory` may be null. */
RELANE_API relane_status relane_analyse(const relane_shader* shader, const relane_memory* memory,
                                        relane_analysis** analysis, relane_error** error);
RELANE_API uint32_t relane_analysis_vk_stage(const relane_analysis* analysis);
RELANE_API uint32_t relane_analysis_part(const relane_analysis* analysis);
RELANE_API uint32_t relane_analysis_lowering(const relane_analysis* analysis);
/* Null for RELANE_PER_LANE. */
RELANE_API const relane_error* relane_analysis_lowering_cause(const relane_analysis* analysis);
RELANE_API relane_key relane_analysis_default_key(const relane_analysis* analysis);
RELANE_API relane_key relane_analysis_generic_key(const relane_analysis* analysis);
/* Whether a draw calls the code that was analysed, such as a fetch shader. */
RELANE_API bool relane_calls_same_code(const relane_analysis* analysis, const relane_draw* draw,
                                       const relane_memory* memory);
RELANE_API void relane_analysis_destroy(relane_analysis* analysis);

/* Resolve: once for each draw, into a resolution made for each shader and thread. */

typedef struct relane_range {
  uint64_t address;
  uint64_t size;
} relane_range;

typedef struct relane_buffer_info {
  size_t struct_size;
  uint32_t words[4];
  relane_range range;
  relane_range written_range;
  uint32_t bound_with;
  bool read;
  bool written;
  bool formatted;
  bool indexed;
  bool unchecked;
} relane_buffer_info;

RELANE_API relane_status relane_resolution_create(const relane_analysis* analysis,
                                                  const relane_target* target,
                                                  relane_resolution** resolution,
                                                  relane_error** error);
RELANE_API void relane_resolve(const relane_draw* draw, const relane_memory* memory,
                               relane_resolution* resolution);
RELANE_API relane_key relane_resolution_key(const relane_resolution* resolution);
RELANE_API uint64_t relane_resolution_key_hash(const relane_resolution* resolution);
/* Empty if `index` is past the last buffer. */
RELANE_API relane_range relane_resolution_buffer(const relane_resolution* resolution,
                                                 uint32_t index);
/* False past the last buffer. */
RELANE_API bool relane_resolution_describe_buffer(const relane_resolution* resolution,
                                                  uint32_t index, relane_buffer_info* info);
/* Empty past the last range. */
RELANE_API relane_range relane_resolution_gpu_owned(const relane_resolution* resolution,
                                                    uint32_t index);
RELANE_API uint64_t relane_resolution_table_version(const relane_resolution* resolution);
RELANE_API void relane_make_generic(relane_resolution* resolution);
RELANE_API const uint32_t* relane_resolution_constants(const relane_resolution* resolution,
                                                       size_t* count);
RELANE_API const uint32_t* relane_resolution_descriptor_map(const relane_resolution* resolution,
                                                            size_t* count);
/* The eight words of a T# and the four of an S#; null if `index` is past the last. */
RELANE_API const uint32_t* relane_resolution_image(const relane_resolution* resolution,
                                                   uint32_t index);
RELANE_API const uint32_t* relane_resolution_sampler(const relane_resolution* resolution,
                                                     uint32_t index);
RELANE_API void relane_resolution_destroy(relane_resolution* resolution);

/* Descriptors that only the GPU can find, as relane/heap.hpp describes. */

typedef struct relane_heap relane_heap;

enum { RELANE_MISSING_NOTHING, RELANE_MISSING_IMAGE, RELANE_MISSING_SAMPLER };

/* A RELANE_MISSING_DESCRIPTORS buffer is an array of these. */
typedef struct relane_missing_descriptor {
  uint32_t kind;
  uint32_t words[8];
} relane_missing_descriptor;

RELANE_API relane_status relane_heap_create(uint32_t least_array_length, relane_heap** heap,
                                            relane_error** error);
RELANE_API relane_status relane_heap_add_image(relane_heap* heap, const uint32_t words[8],
                                               relane_error** error);
RELANE_API relane_status relane_heap_add_sampler(relane_heap* heap, const uint32_t words[4],
                                                 relane_error** error);
RELANE_API void relane_heap_clear(relane_heap* heap);
RELANE_API const uint32_t* relane_heap_words(const relane_heap* heap, size_t* count);
RELANE_API bool relane_needs_heap(const relane_resolution* resolution);
RELANE_API relane_status relane_resolve_with_heap(const relane_draw* draw,
                                                  const relane_memory* memory, relane_heap* heap,
                                                  relane_resolution* resolution,
                                                  relane_error** error);
RELANE_API void relane_heap_destroy(relane_heap* heap);

/* Emit: once for each key. */

typedef struct relane_module_info {
  size_t struct_size;
  const uint32_t* spirv;
  size_t spirv_word_count;
  const char* const* approximations;
  size_t approximation_count;
  uint64_t features;
  uint32_t lowering;
  uint32_t subgroup_size;
  uint32_t workgroup_size[3];
  uint32_t binding_count;
  uint32_t push_constant_bytes;
  uint32_t input_locations;
  uint32_t output_locations;
  bool writes_point_size;
  bool needs_first_instance_zero;
  bool dual_source;
  bool writes_depth;
  bool discards;
  bool per_sample;
  bool unclipped;
  bool depth_from_minus_w;
  bool whole_pixel_centres;
} relane_module_info;

enum {
  RELANE_STORAGE_BUFFER,
  RELANE_UNIFORM_BUFFER,
  RELANE_CONSTANTS,
  RELANE_PAGE_TABLE,
  RELANE_GDS,
  RELANE_LDS_SPILL,
  RELANE_SAMPLED_IMAGE,
  RELANE_STORAGE_IMAGE,
  RELANE_SAMPLER,
  RELANE_DESCRIPTOR_MAP,
  RELANE_FAULTS,
  RELANE_SCRATCH_SPILL,
  RELANE_RINGS,
  RELANE_DESCRIPTOR_HEAP,
  RELANE_MISSING_DESCRIPTORS
};

enum {
  RELANE_NO_FAULT,
  RELANE_FAULT_UNMAPPED_PAGE,
  RELANE_FAULT_INDEX_PAST_TABLE,
  RELANE_FAULT_UNKNOWN_JUMP_TARGET,
  RELANE_FAULT_LOOP_CUT_SHORT,
  RELANE_FAULT_UNSUPPORTED_BUFFER,
  RELANE_FAULT_UNUSABLE_DESCRIPTOR,
  RELANE_FAULT_SPLIT_SUBGROUP,
  RELANE_FAULT_RINGS_TOO_SMALL,
  RELANE_FAULT_TRAP,
  RELANE_FAULT_MISSING_DESCRIPTOR,
  RELANE_FAULT_WRITE_PAST_BUFFER
};

/* A RELANE_FAULTS buffer is an array of these, as relane/faults.hpp describes. */
typedef struct relane_fault {
  uint32_t kind;
  uint32_t offset;
  uint64_t value;
} relane_fault;

typedef struct relane_binding {
  size_t struct_size;
  uint32_t kind;
  uint32_t binding;
  uint32_t index;
  uint32_t bytes;
  uint32_t count;
  bool read;
  bool written;
} relane_binding;

typedef struct relane_image_view {
  size_t struct_size;
  uint32_t words[8];
  uint64_t address;
  uint32_t extent[3];
  uint32_t samples;
  uint32_t vk_format;
  uint32_t vk_view_type;
  uint32_t vk_swizzle[4];
  uint32_t base_level;
  uint32_t levels;
  uint32_t base_layer;
  uint32_t layers;
  float min_lod;
  uint32_t reserved;
  bool is_null;
} relane_image_view;

typedef struct relane_sampler {
  size_t struct_size;
  uint32_t words[4];
  uint32_t vk_mag_filter;
  uint32_t vk_min_filter;
  uint32_t vk_mipmap_mode;
  uint32_t vk_address_mode[3];
  uint32_t vk_reduction_mode;
  uint32_t vk_border_color;
  uint32_t vk_compare_op;
  bool compares;
  bool seamless_cube;
  float max_anisotropy;
  float lod_bias;
  float min_lod;
  float max_lod;
} relane_sampler;

RELANE_API relane_status relane_emit(const relane_analysis* analysis, relane_key key,
                                     const relane_target* target, relane_module** module,
                                     relane_error** error);
RELANE_API void relane_module_describe(const relane_module* module, relane_module_info* info);
/* `index` counts the module's bindings from 0. Each returns false if there is no such one. */
RELANE_API bool relane_module_binding(const relane_module* module, uint32_t index,
                                      relane_binding* binding);
RELANE_API bool relane_describe_image(const relane_resolution* resolution,
                                      const relane_module* module, uint32_t index, uint32_t element,
                                      relane_image_view* view);
RELANE_API bool relane_describe_sampler(const relane_resolution* resolution,
                                        const relane_module* module, uint32_t index,
                                        uint32_t element, relane_sampler* sampler);
RELANE_API void relane_module_destroy(relane_module* module);

/* Programs: the shaders of one draw, taken together, as relane/program.hpp describes. */

enum { RELANE_ROUTE_FAST, RELANE_ROUTE_MESH, RELANE_ROUTE_COMPUTE };
enum {
  RELANE_PASS_GUEST_DISPATCH,
  RELANE_PASS_GUEST_DRAW,
  RELANE_PASS_DISPATCH,
  RELANE_PASS_DRAW,
  RELANE_PASS_MESH_DRAW
};

typedef struct relane_pass {
  size_t struct_size;
  uint32_t kind;
  uint32_t first_shader;
  uint32_t shader_count;
  uint32_t vk_topology; /* If `has_topology`. */
  uint32_t patch_size;
  uint32_t indirect_offset; /* If `is_indirect`. */
  bool has_topology;
  bool is_indirect;
} relane_pass;

/* A RELANE_RINGS buffer starts with one of these for each of the four streams. */
typedef struct relane_stream_counts {
  uint32_t primitives_needed;
  uint32_t primitives_written;
} relane_stream_counts;

/* `features` are the host's, as in relane_target. `memory` may be null. If one part keeps its
 * waves, all do. */
RELANE_API relane_status relane_analyse_program(const relane_shader* const* parts,
                                                size_t part_count, const relane_memory* memory,
                                                uint64_t features, relane_program** program,
                                                relane_error** error);
RELANE_API uint32_t relane_program_route(const relane_program* program);
/* Null for RELANE_ROUTE_FAST. */
RELANE_API const relane_error* relane_program_route_cause(const relane_program* program);
RELANE_API uint32_t relane_program_shader_count(const relane_program* program);
/* The program owns it. Null past the last. */
RELANE_API const relane_analysis* relane_program_shader(const relane_program* program,
                                                        uint32_t index);
/* False past the last. */
RELANE_API bool relane_program_pass(const relane_program* program, uint32_t index,
                                    relane_pass* pass);
/* Each array has `count` elements, one for each of the program's shaders. The caller destroys each
 * module; after a failure all are null. */
RELANE_API relane_status relane_emit_program(const relane_program* program, const relane_key* keys,
                                             const relane_target* const* targets,
                                             relane_module** modules, size_t count,
                                             relane_error** error);
/* False for a pass that is the guest's, is indirect or does not exist. */
RELANE_API bool relane_pass_size(const relane_program* program, uint32_t index,
                                 const relane_draw* draw, uint32_t size[3]);
/* The workgroups of the guest's own dispatch. False for a draw. */
RELANE_API bool relane_dispatch_size(const relane_program* program, const relane_draw* draw,
                                     uint32_t size[3]);
RELANE_API uint64_t relane_ring_bytes(const relane_program* program, const relane_draw* draw);
/* Indirect commands, as in relane/indirect.hpp. The last gives what the memory's callback did. */
RELANE_API bool relane_program_needs_arguments(const relane_program* program);
RELANE_API relane_register relane_indirect_register(const relane_draw* command);
RELANE_API relane_range relane_arguments_of(bool is_dispatch, const relane_draw* command);
RELANE_API uint32_t relane_read_arguments(bool is_dispatch, const relane_memory* memory,
                                          relane_draw* command);
RELANE_API void relane_program_destroy(relane_program* program);

/* The shader cache and captures. Paths are UTF-8. */

/* With a null path, or one where no file exists yet, the cache starts empty. */
RELANE_API relane_status relane_cache_load(const char* path, relane_cache** cache,
                                           relane_error** error);
/* Each thing that loading or deserialising had to leave out, then null. */
RELANE_API const relane_error* relane_cache_damage(const relane_cache* cache, size_t index);
RELANE_API relane_status relane_cache_save(const relane_cache* cache, const char* path,
                                           relane_error** error);
/* For a caller that keeps the bytes itself. `write` is called once, with all of them. */
RELANE_API relane_status relane_cache_serialise(const relane_cache* cache,
                                                void (*write)(void* context, const void* bytes,
                                                              size_t size),
                                                void* context, relane_error** error);
RELANE_API relane_status relane_cache_deserialise(const void* bytes, size_t size,
                                                  relane_cache** cache, relane_error** error);
RELANE_API relane_status relane_cache_analyse(relane_cache* cache, uint64_t id,
                                              const relane_shader* shader,
                                              const relane_memory* memory,
                                              relane_analysis** analysis, relane_error** error);
RELANE_API relane_status relane_cache_add_key(relane_cache* cache, uint64_t id, relane_key key,
                                              relane_error** error);
RELANE_API const uint64_t* relane_cache_ids(const relane_cache* cache, size_t* count);
RELANE_API relane_status relane_cache_restore(const relane_cache* cache, uint64_t id,
                                              relane_analysis** analysis, relane_error** error);
/* False past the shader's last key. */
RELANE_API bool relane_cache_key(const relane_cache* cache, uint64_t id, size_t index,
                                 relane_key* key);
RELANE_API void relane_cache_destroy(relane_cache* cache);

/* `groups` may be null for a draw. */
RELANE_API relane_status relane_capture(const char* folder, const relane_shader* shader,
                                        const relane_draw* draw, const relane_memory* memory,
                                        const uint32_t groups[3], const relane_range* more_ranges,
                                        size_t more_range_count, relane_error** error);

/* As in relane/capture.hpp. Zero it, and set `struct_size`. */
typedef struct relane_capture_options {
  size_t struct_size;
  const relane_range* more_ranges;
  size_t more_range_count;
  const uint32_t* more_images; /* Eight words for each. */
  size_t more_image_count;
  bool (*texels)(void* context, const uint32_t image[8], uint32_t level, void* out, size_t size);
  bool (*target_texels)(void* context, uint32_t target, void* out, size_t size);
  void* context;
  uint32_t size[3];
  uint32_t unused;
} relane_capture_options;

/* There is a draw for each part. `options` may be null. */
RELANE_API relane_status relane_capture_program(const char* folder,
                                                const relane_shader* const* parts,
                                                const relane_draw* const* draws, size_t part_count,
                                                const relane_memory* memory,
                                                const relane_capture_options* options,
                                                relane_error** error);

/* The front: registers in, pipeline out, as relane/recompiler.hpp describes. */

typedef struct relane_recompiler relane_recompiler;
typedef struct relane_context relane_context;
typedef struct relane_pipeline relane_pipeline;
typedef struct relane_miss relane_miss;
typedef struct relane_guest_program relane_guest_program;

enum { RELANE_DRAW, RELANE_DISPATCH };
enum { RELANE_MISS_COMPILE, RELANE_MISS_REPORT, RELANE_MISS_USE_GENERIC };

/* The guest's state when it gives a command. Prepare it with zeroes and `struct_size`. */
typedef struct relane_guest {
  size_t struct_size;
  /* From dword addresses 0x2c00, 0xa000 and 0xc000. */
  const uint32_t* banks[3];
  size_t bank_sizes[3];
  relane_memory memory;
  /* GuestMemory::version, with the memory's context. It may be null. */
  uint64_t (*version)(void* context, uint64_t address, uint64_t size);
} relane_guest;

typedef struct relane_stage {
  size_t struct_size;
  const relane_module* module;
  uint64_t hash;
  uint32_t vk_stage;
  uint32_t set;
  uint32_t push_constant_offset;
} relane_stage;

RELANE_API relane_status relane_find_program(uint32_t arch, uint32_t kind,
                                             const relane_guest* guest,
                                             relane_guest_program** program, relane_error** error);
RELANE_API uint64_t relane_guest_program_identity(const relane_guest_program* program);
/* False past the last. It sets the draw's user data, code address and registers, and all of the
 * shader. They point into the program. */
RELANE_API bool relane_guest_program_part(const relane_guest_program* program, uint32_t index,
                                          relane_shader* shader, relane_draw* draw);
RELANE_API void relane_guest_program_destroy(relane_guest_program* program);

/* The layout and the approximations are those of `graphics`, which also stands for a null
 * `compute` or `mesh`. `cache_path` may be null. */
RELANE_API relane_status relane_recompiler_create(uint32_t arch, uint32_t float_policy,
                                                  const relane_target* graphics,
                                                  const relane_target* compute,
                                                  const relane_target* mesh, const char* cache_path,
                                                  relane_recompiler** recompiler,
                                                  relane_error** error);
/* `prepare` and `pipeline` may be null. */
RELANE_API relane_status
relane_recompiler_compile(relane_recompiler* recompiler, const relane_miss* miss,
                          void (*prepare)(void* context, const relane_pipeline* pipeline),
                          void* context, const relane_pipeline** pipeline, relane_error** error);
RELANE_API relane_status relane_recompiler_compile_generic(relane_recompiler* recompiler,
                                                           uint32_t kind, const relane_guest* guest,
                                                           const relane_pipeline** pipeline,
                                                           relane_error** error);
/* Calls `take` with each, which the caller destroys. */
RELANE_API relane_status relane_recompiler_stored(relane_recompiler* recompiler,
                                                  void (*take)(void* context, relane_miss* miss),
                                                  void* context, relane_error** error);
RELANE_API relane_status relane_recompiler_save(const relane_recompiler* recompiler,
                                                const char* path, relane_error** error);
RELANE_API void relane_recompiler_destroy(relane_recompiler* recompiler);
RELANE_API void relane_miss_destroy(relane_miss* miss);

RELANE_API relane_status relane_context_create(relane_recompiler* recompiler, uint32_t on_miss,
                                               relane_context** context, relane_error** error);
/* The recompiler owns the pipeline, and the caller any miss. `command` and `miss` may be null. */
RELANE_API relane_status relane_context_prepare(relane_context* context, uint32_t kind,
                                                const relane_guest* guest,
                                                const relane_draw* command,
                                                const relane_pipeline** pipeline,
                                                relane_miss** miss, relane_error** error);
/* Of a stage of the last draw that was prepared. Null past the last. */
RELANE_API const relane_resolution* relane_context_resolution(const relane_context* context,
                                                              uint32_t stage);
/* The context owns it. */
RELANE_API relane_heap* relane_context_heap(relane_context* context);
RELANE_API void relane_context_destroy(relane_context* context);

RELANE_API uint64_t relane_pipeline_identity(const relane_pipeline* pipeline);
RELANE_API uint64_t relane_pipeline_hash(const relane_pipeline* pipeline);
RELANE_API bool relane_pipeline_is_generic(const relane_pipeline* pipeline);
RELANE_API const relane_program* relane_pipeline_program(const relane_pipeline* pipeline);
/* False past the last. */
RELANE_API bool relane_pipeline_stage(const relane_pipeline* pipeline, uint32_t index,
                                      relane_stage* stage);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(readability-identifier-naming) */

#endif
