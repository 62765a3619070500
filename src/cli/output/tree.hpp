#pragma once

#include <string>

#include "cli/output/terminal.hpp"
#include "explain/why/tree.hpp"

namespace cli {

/// The tree, followed by its causes, so that those are the last thing on the screen.
std::string render(explain::Node root, const Terminal& terminal, reactor::WallTime now);

}  // namespace cli
