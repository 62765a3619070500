#include <cstdio>
#include <string_view>

#include "cli/commands/grammar.hpp"
#include "cli/output/terminal.hpp"

int main(int argc, char** argv) {
  std::vector<std::string> arguments(argv + 1, argv + argc);
  // kubectl completes a plugin's arguments by running a program of this name.
  if (std::string_view(argv[0]).ends_with("kubectl_complete-gate")) {
    arguments.insert(arguments.begin(), "__complete");
  }
  const cli::Exit exit = cli::run(std::move(arguments));
  if (std::ferror(stdout) != 0) return static_cast<int>(cli::fail("cannot write the output"));
  return static_cast<int>(exit);
}
