#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "runner/run.hpp"

namespace relane::cli {

enum class Status { Done = 0, Refused = 1, WrongUsage = 2 };

/// The command line is at fault, rather than a file.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct DeviceFlags {
  std::string name;
  bool validate = false;

  bool operator==(const DeviceFlags&) const = default;
};

/// Where commands print, and the Vulkan device that they share. No control character but the line
/// end is ever printed, and an error is one line.
class Session {
 public:
  enum class Printing { Direct, Captured };
  struct Transcript {
    std::string output;
    std::string errors;
    bool lacks_feature = false;
    /// That of a draw or of its shaders.
    std::optional<Route> route;
  };

  explicit Session(Printing printing);
  ~Session();

  /// To standard output.
  void print(std::string_view text);
  /// A line on standard error.
  void note(std::string_view line);
  void report_error(std::string_view message);
  void report_failure(const Error& error);
  /// Says so if the program did not take the fast route.
  void report_route(const Program& program);
  /// A line that the next one replaces. Only a terminal shows it.
  void show_progress(std::string_view line);
  Transcript take_transcript();

  /// Names the device, and opens it unless it is open already.
  runner::vulkan::Device& device(const DeviceFlags& flags);
  /// The one that `device` gave.
  runner::vulkan::Device& last_device() { return *device_; }

 private:
  Printing printing_;
  Transcript transcript_;
  bool showing_progress_ = false;
  DeviceFlags device_flags_;
  std::unique_ptr<runner::vulkan::Device> device_;
};

}  // namespace relane::cli
