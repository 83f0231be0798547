#include "cli/session.hpp"

#include <cstdio>
#include <utility>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include "container/printable.hpp"
#include "runner/failure.hpp"
#include "runner/vulkan/device.hpp"

namespace relane::cli {
namespace {

constexpr int kStandardError = 2;
constexpr const char* kEraseLine = "\r\033[K";

}  // namespace

Session::Session(Printing printing) : printing_(printing) {}
Session::~Session() = default;

void Session::print(std::string_view given) {
  const std::string text = container::printable_lines(given);
  if (printing_ == Printing::Captured) {
    transcript_.output += text;
  } else if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() ||
             std::fflush(stdout) != 0) {
    runner::refuse("cannot write to standard output");
  }
}

void Session::note(std::string_view line) {
  const std::string text =
      fmt::format("{}{}\n", std::exchange(showing_progress_, false) ? kEraseLine : "",
                  container::printable_lines(line));
  if (printing_ == Printing::Captured) {
    transcript_.errors += text;
  } else {
    std::fputs(text.c_str(), stderr);
    std::fflush(stderr);
  }
}

void Session::report_error(std::string_view message) {
  note(fmt::format("relane: error: {}", container::printable(message)));
}

void Session::report_failure(const Error& error) {
  report_error(describe(error));
  transcript_.lacks_feature = error.kind == ErrorKind::MissingFeature;
}

void Session::report_route(const Program& program) {
  if (program.passes.empty() || program.passes[0].kind == PassKind::GuestDispatch) return;
  transcript_.route = program.route;
  if (program.route == Route::Fast) return;
  note(fmt::format(
      "Taking the {} route{}", route_name(program.route),
      program.route_cause ? ": " + container::printable(describe(*program.route_cause)) : ""));
}

void Session::show_progress(std::string_view line) {
  if (printing_ == Printing::Captured || isatty(kStandardError) == 0) return;
  std::fputs(fmt::format("{}{}", kEraseLine, line).c_str(), stderr);
  showing_progress_ = true;
}

Session::Transcript Session::take_transcript() { return std::exchange(transcript_, {}); }

runner::vulkan::Device& Session::device(const DeviceFlags& flags) {
  if (!device_ || flags != device_flags_) {
    device_.reset();
    device_ = std::make_unique<runner::vulkan::Device>(
        runner::vulkan::DeviceOptions{.name = flags.name, .validate = flags.validate});
    device_flags_ = flags;
  }
  note(fmt::format("Running on {}", device_->name()));
  return *device_;
}

}  // namespace relane::cli
