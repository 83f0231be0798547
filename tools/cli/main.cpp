#include "cli/commands.hpp"

int main(int argc, char** argv) {
  using relane::cli::Session;
  Session session(Session::Printing::Direct);
  return static_cast<int>(relane::cli::execute(session, {argv + 1, argv + argc}));
}
