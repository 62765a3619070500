#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/live/cluster.hpp"
#include "explain/model/environment.hpp"

namespace cli {

/// Takes the operands of the form `promotiongate/NAME` out of `options`, and returns the names.
std::vector<std::string> take_environment_operands(Options& options);

/// Reads `NAME` or `promotiongate/NAME`.
reactor::Result<std::string> parse_environment_name(std::string_view text);

/// The PromotionGates in `ns` (everywhere if empty). There are none if the cluster does not serve
/// them, or the caller may not list them.
reactor::Result<std::vector<explain::Environment>> visible_environments(Cluster& cluster,
                                                                        const std::string& ns);

/// Nothing if it cannot be read.
std::optional<explain::Environment> find_environment(Cluster& cluster, const std::string& name);

/// A heading, and a line for each.
std::string environment_table(std::span<const explain::Environment> all, bool with_namespace,
                              reactor::WallTime now);

}  // namespace cli
