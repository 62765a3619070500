#pragma once

#include <cstddef>

#include "k8s/api/condition.hpp"
#include "targets/view.hpp"

namespace targets {

using k8s::Truth;

/// How many objects must pass, out of `found`.
std::size_t needed(const Target& target, std::size_t found);

/// A kind that is not served is False; one that is syncing or failing is Unknown.
Truth truth_of(const Target& target, k8s::Availability availability, const Tally& tally);

/// Whether enough objects are found, but too many of them have failed.
bool has_failed(const Target& target, k8s::Availability availability, const Tally& tally);

}  // namespace targets
