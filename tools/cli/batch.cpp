#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/reflection.hpp"

namespace relane::cli {
namespace {

Status execute_line(Session& session, const std::string& line) {
  std::vector<std::string> arguments;
  try {
    arguments = nlohmann::json::parse(line).get<std::vector<std::string>>();
  } catch (const nlohmann::json::exception&) {
    session.report_error(R"(expected a JSON list of arguments, such as ["run", "job.json"])");
    return Status::WrongUsage;
  }
  if (!arguments.empty() && arguments[0] == "batch") {
    session.report_error("a batch cannot hold a batch");
    return Status::WrongUsage;
  }
  return execute(session, std::move(arguments));
}

}  // namespace

Status batch(Session& session) {
  Session commands(Session::Printing::Captured);
  Status overall = Status::Done;
  for (std::string line; std::getline(std::cin, line);) {
    const Status status = execute_line(commands, line);
    if (status != Status::Done) overall = Status::Refused;
    const auto [output, errors, lacks_feature, route] = commands.take_transcript();
    nlohmann::ordered_json reply{{"status", status}, {"output", output}, {"errors", errors}};
    if (lacks_feature) reply["lacks_feature"] = true;
    if (route) reply["route"] = route_name(*route);
    session.print(json_text(reply, false));
  }
  return overall;
}

}  // namespace relane::cli
