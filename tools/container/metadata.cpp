#include "container/metadata.hpp"

#include <algorithm>
#include <bit>
#include <exception>

#define MSGPACK_NO_BOOST
#include <msgpack/unpack.hpp>

#include "support/error.hpp"

namespace relane::container {
namespace {

constexpr u32 kMaxArgumentBytes = 1U << 20;

/// A view of a MessagePack value, in which whatever is missing or of another type is empty.
class Node {
 public:
  explicit Node(const msgpack::object* object) : object_(object) {}

  Node operator[](std::string_view key) const {
    if (!is(msgpack::type::MAP)) return Node(nullptr);
    for (const auto& pair : std::span(object_->via.map.ptr, object_->via.map.size)) {
      if (Node(&pair.key).text() == key) return Node(&pair.val);
    }
    return Node(nullptr);
  }

  std::vector<Node> items() const {
    std::vector<Node> items;
    for (u32 i = 0; is(msgpack::type::ARRAY) && i < object_->via.array.size; ++i) {
      items.emplace_back(&object_->via.array.ptr[i]);
    }
    return items;
  }

  std::string_view text() const {
    if (!is(msgpack::type::STR)) return {};
    return {object_->via.str.ptr, object_->via.str.size};
  }

  u32 number(u32 otherwise = 0) const {
    if (!is(msgpack::type::POSITIVE_INTEGER)) return otherwise;
    return static_cast<u32>(std::min<u64>(object_->via.u64, ~u32{0}));
  }

 private:
  bool is(msgpack::type::object_type type) const { return object_ && object_->type == type; }

  const msgpack::object* object_;
};

Result<Kernel> read_kernel_metadata(Node node) {
  Kernel kernel{.argument_bytes = node[".kernarg_segment_size"].number(),
                .max_workgroup_threads = node[".max_flat_workgroup_size"].number(1024)};
  if (const auto size = node[".reqd_workgroup_size"].items(); size.size() == 3) {
    kernel.required_workgroup_size = {size[0].number(), size[1].number(), size[2].number()};
  }
  for (const Node item : node[".args"].items()) {
    const Argument argument{.kind = std::string(item[".value_kind"].text()),
                            .name = std::string(item[".name"].text()),
                            .type_name = std::string(item[".type_name"].text()),
                            .offset = item[".offset"].number(),
                            .size = item[".size"].number(),
                            .pointee_align = item[".pointee_align"].number(1)};
    if (u64{argument.offset} + argument.size > kernel.argument_bytes ||
        !std::has_single_bit(argument.pointee_align)) {
      return fail(ErrorKind::InvalidInput, "the metadata misplaces argument {} of {}",
                  kernel.arguments.size(), node[".name"].text());
    }
    kernel.arguments.push_back(argument);
  }
  if (kernel.argument_bytes > kMaxArgumentBytes) {
    return fail(ErrorKind::LimitExceeded, "{} has {} bytes of arguments; the limit is {}",
                node[".name"].text(), kernel.argument_bytes, kMaxArgumentBytes);
  }
  return kernel;
}

}  // namespace

Result<std::map<std::string, Kernel>> read_metadata(Bytes note) {
  std::map<std::string, Kernel> kernels;
  if (note.empty()) return kernels;

  // No valid count exceeds the note's size, and the unpacker allocates by counts.
  const std::size_t most = note.size();
  const msgpack::unpack_limit limits(most, most, most, most, most, /*depth=*/16);
  msgpack::object_handle root;
  try {
    root = msgpack::unpack(as_text(note).data(), note.size(), nullptr, nullptr, limits);
  } catch (const std::exception& error) {
    return fail(ErrorKind::InvalidInput, "the code object's metadata is broken: {}", error.what());
  }
  for (const Node node : Node(&root.get())["amdhsa.kernels"].items()) {
    auto kernel = read_kernel_metadata(node);
    if (!kernel) return pass_on(kernel);
    kernels.emplace(node[".symbol"].text(), *std::move(kernel));
  }
  return kernels;
}

}  // namespace relane::container
