// The C API at its shortest: compiles one shader ahead of any draw and writes its SPIR-V.

#include <relane/relane.h>
#include <stdio.h>

#include "scale_shader.h"

static bool write_spirv(const relane_module* module, const char* path) {
  relane_module_info info = {.struct_size = sizeof info};
  relane_module_describe(module, &info);
  printf("relane %s: %zu words, %u bindings\n", relane_version(), info.spirv_word_count,
         info.binding_count);

  FILE* file = fopen(path, "wb");
  if (!file) return false;
  const bool written = fwrite(info.spirv, 4 * info.spirv_word_count, 1, file) == 1;
  return fclose(file) == 0 && written;
}

int main(int argc, char** argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: %s OUTPUT.spv\n", argv[0]);
    return 2;
  }
  relane_shader shader;
  relane_shader_init(&shader, sizeof shader);
  shader.arch = RELANE_PS4;
  shader.code = kScaleShader;
  shader.code_size = sizeof kScaleShader;
  shader.user_sgpr_count = 3;

  relane_target target;
  relane_target_init(&target, sizeof target);
  target.features &= ~relane_feature("float16");

  relane_analysis* analysis = NULL;
  relane_module* module = NULL;
  relane_error* error = NULL;
  if (relane_analyse(&shader, NULL, &analysis, &error) == RELANE_OK) {
    relane_emit(analysis, relane_analysis_default_key(analysis), &target, &module, &error);
  }
  const bool done = module && write_spirv(module, argv[1]);
  if (!module) {
    fprintf(stderr, "%s\n", relane_error_message(error));
  } else if (!done) {
    perror(argv[1]);
  }

  relane_error_destroy(error);
  relane_module_destroy(module);
  relane_analysis_destroy(analysis);
  return done ? 0 : 1;
}
