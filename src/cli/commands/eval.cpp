#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/files/offline.hpp"
#include "cli/output/table.hpp"

namespace cli {

Exit run_eval(const Options& options) {
  const auto offline = Offline::load(options);
  if (!offline) return fail(offline.error().message);
  const std::vector<explain::Gate>& all = (*offline)->gates();

  if (options.output.empty()) {
    const bool namespaces =
        std::ranges::any_of(all, [](const explain::Gate& gate) { return !gate.id.ns.empty(); });
    GateTable table(Terminal::standard_output(), {.ns = namespaces, .since = false, .fit = false});
    print(table.whole(all, (*offline)->now()));
  } else {
    print_document(explain::as_list(all), options.output);
  }
  const auto is_open = [](const explain::Gate& gate) { return gates::is_open(gate.status); };
  return std::ranges::all_of(all, is_open) ? Exit::Yes : Exit::No;
}

}  // namespace cli
