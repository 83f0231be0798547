// The "spirv" target: the input is a module for the PowerVR back end. Its header's word for the
// generator, which no reader heeds, chooses the options.
#include <cstring>

#include "ir/verify.hpp"
#include "relane/usc.hpp"
#include "spirv_reader/reader.hpp"
#include "targets.hpp"

namespace relane::fuzz {

Outcome fuzz_spirv(Bytes input) {
  std::vector<u32> words(input.size() / sizeof(u32));
  if (!words.empty()) std::memcpy(words.data(), input.data(), words.size() * sizeof(u32));
  const u32 choice = words.size() > 2 ? words[2] : 0;
  const usc::Options options{.direct_iterators = test_bit(choice, 0),
                             .robust_buffers = test_bit(choice, 1),
                             .temporaries = test_bit(choice, 2) ? 16U : 248U,
                             .preamble = test_bit(choice, 3)};
  const auto shader = spirv_reader::read(words, options);
  if (!shader) return refusal(shader.error());
  if (const Result<void> valid = ir::verify(shader->function); !valid) {
    return {.fault = valid.error().message};
  }
  const Result<usc::Program> program = usc::compile(words, options);
  if (!program) return refusal(program.error());
  const Result<std::string> listing = usc::annotated_listing(*program);
  if (!listing) return {.fault = "its own code does not decode: " + listing.error().message};
  return {.accepted = true};
}

}  // namespace relane::fuzz
