#include "embedding/shader_state.hpp"

namespace relane::embedding {

OwnedShader OwnedShader::copy_of(const Shader& shader) {
  return {.settings = settings_of(shader),
          .code = {shader.code.begin(), shader.code.end()},
          .registers = {shader.registers.begin(), shader.registers.end()},
          .user_data = {shader.user_data.begin(), shader.user_data.end()}};
}

Shader OwnedShader::view() const {
  Shader shader = settings;
  shader.code = code;
  shader.registers = registers;
  shader.user_data = user_data;
  return shader;
}

}  // namespace relane::embedding
