// What a Recompiler's threads share.
#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "front/find_program.hpp"
#include "relane/recompiler.hpp"

namespace relane {
namespace front {

/// The keys of all of a program's shaders, each after its length.
using JoinedKeys = std::vector<u32>;

void append_key(JoinedKeys& joined, const VariantKey& key);

struct Variant {
  const JoinedKeys* keys = nullptr;
  /// Once this is set, `pipeline` may be read without the lock, and given to draws.
  std::atomic<bool> is_ready = false;
  std::optional<Result<Pipeline>> pipeline;
  std::mutex compiling;
  /// Under the program's lock.
  std::weak_ptr<Miss::Contents> reported;
};

class KnownProgram {
 public:
  KnownProgram(u64 identity, embedding::CachedShader stored, const RecompilerOptions& options);

  u64 identity() const { return identity_; }
  /// The first call analyses it, and others wait for that.
  const Result<Program>& program();
  /// The registers that its modules take as constants, once it is analysed.
  std::span<const Register> constants() const { return constants_; }

  Variant& variant(const JoinedKeys& keys);
  /// Nothing while the last that was given lives.
  std::shared_ptr<Miss::Contents> report(Variant& variant);
  std::vector<Variant*> unready_variants();
  Result<const Pipeline*> compile(Variant& variant,
                                  const std::function<void(const Pipeline&)>& prepare = {});

  /// With the keys of all that has not failed to compile.
  embedding::CachedShader to_store();

 private:
  Result<Program> analyse() const;
  Result<Pipeline> emit(const JoinedKeys& keys);

  u64 identity_;
  embedding::CachedShader stored_;
  const RecompilerOptions& options_;
  std::mutex analysing_;
  std::optional<Result<Program>> program_;
  std::vector<Register> constants_;
  std::mutex mutex_;
  std::map<JoinedKeys, Variant> variants_;
};

const Host& host_of(const Hosts& hosts, u32 vk_stage);

}  // namespace front

struct Miss::Contents {
  front::KnownProgram& program;
  front::Variant& variant;
};

struct Recompiler::State {
  /// The one with that identity, which is added if it is new.
  front::KnownProgram& know(u64 identity, const embedding::CachedShader& stored);
  std::vector<front::KnownProgram*> all();

  RecompilerOptions options;
  std::mutex mutex;
  std::map<u64, front::KnownProgram> programs;
  /// What the cache held beside `programs`.
  ShaderCache cache;
};

}  // namespace relane
