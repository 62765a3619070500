#pragma once

#include <vector>

#include "cli/model/source.hpp"

namespace cli {

/// What the caller sees of one target, in a size that does not grow with its objects.
struct Sighting {
  targets::TargetView view;
  /// The whole object of each of the view's blockers.
  std::vector<json::value> blocking;
  /// The first few objects that pass.
  std::vector<json::value> passing;
};

Sighting sight(Source& source, const targets::Target& target);

/// One for each of the gate's targets.
std::vector<Sighting> sight_targets(Source& source, const Gate& gate);

/// The status that an operator would write if it saw the same.
gates::Status decide_on(const Gate& gate, const std::vector<Sighting>& sightings,
                        reactor::WallTime now);

}  // namespace cli
