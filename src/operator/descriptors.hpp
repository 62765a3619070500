#pragma once

#include <cstddef>

#include "operator/options.hpp"

namespace app {

/// Raises the process's limit on file descriptors as far as it may, and returns how many kinds can
/// be watched within it: `--max-watched-kinds`, or fewer with a warning. Every other use of
/// descriptors has a limit of its own, so one is always left for the Lease.
std::size_t fit_watched_kinds(const Options& options);

}  // namespace app
