// What the C API's handles hold, and how its functions keep errors and exceptions in.
#pragma once

#include <filesystem>
#include <memory>
#include <new>

#include "embedding/c_structs.hpp"
#include "relane/heap.hpp"
#include "support/error.hpp"

// NOLINTBEGIN(readability-identifier-naming)
struct relane_error {
  std::string message;
  std::string approximation;
  std::uint32_t part = 0;
  std::int64_t offset = -1;

  explicit relane_error(const relane::Error& error)
      : message(relane::describe(error)), approximation(error.approximation), part(error.part) {
    if (error.offset) offset = *error.offset;
  }
};

struct relane_analysis {
  relane::Analysis analysis;
  relane::VariantKey default_key = analysis.default_key();
  relane::VariantKey generic_key = analysis.generic_key();
  std::optional<relane_error> lowering_cause{analysis.lowering_cause()};
};

struct relane_resolution {
  /// A context's resolutions are only shown, so those handles own none.
  std::unique_ptr<relane::Resolution> owned;
  const relane::Resolution* resolution = owned.get();

  explicit relane_resolution(relane::Resolution made)
      : owned(std::make_unique<relane::Resolution>(std::move(made))) {}
  explicit relane_resolution(const relane::Resolution* shown) : resolution(shown) {}
};

struct relane_module {
  relane::Module module;
  std::vector<const char*> approximations;

  explicit relane_module(relane::Module made) : module(std::move(made)) {
    for (const std::string& name : module.approximations) approximations.push_back(name.c_str());
  }
};

struct relane_program {
  relane::Program program;
  std::vector<relane_analysis> shaders;
  std::optional<relane_error> route_cause;

  explicit relane_program(relane::Program made) : program(std::move(made)) {
    for (const relane::Analysis& analysis : program.shaders) shaders.push_back({analysis});
    if (program.route_cause) route_cause.emplace(*program.route_cause);
  }
};

struct relane_heap {
  relane::DescriptorHeap heap;
};

// NOLINTEND(readability-identifier-naming)

namespace relane::embedding {

inline std::filesystem::path path_from_c(std::string_view path) {
  return std::u8string(path.begin(), path.end());
}

/// Runs `call`, which returns a Result, unless a required pointer is null. Nothing is thrown.
template <typename Call>
relane_status guarded(std::initializer_list<const void*> required, relane_error** error,
                      Call call) {
  if (error != nullptr) *error = nullptr;
  try {
    const bool missing = std::find(required.begin(), required.end(), nullptr) != required.end();
    const Result<void> result =
        missing ? fail(ErrorKind::InvalidInput, "a required pointer is null") : call();
    if (result) return RELANE_OK;
    if (error != nullptr) *error = new relane_error(result.error());
    return static_cast<relane_status>(static_cast<u32>(result.error().kind) + 1);
  } catch (const std::bad_alloc&) {
    return RELANE_OUT_OF_MEMORY;
  } catch (...) {
    return RELANE_INTERNAL;
  }
}

/// As `guarded`, and wraps the call's value in a new handle. A failure leaves `*handle` null.
template <typename Handle, typename Call>
relane_status make_handle(std::initializer_list<const void*> required, Handle** handle,
                          relane_error** error, Call call) {
  if (handle != nullptr) *handle = nullptr;
  return guarded(required, error, [&]() -> Result<void> {
    if (handle == nullptr) return fail(ErrorKind::InvalidInput, "a required pointer is null");
    auto made = call();
    if (!made) return pass_on(made);
    *handle = new Handle{*std::move(made)};
    return {};
  });
}

}  // namespace relane::embedding
