#include "targets/truth.hpp"

#include <algorithm>

namespace targets {

std::size_t needed(const Target& target, std::size_t found) {
  if (!target.at_least) return std::max<std::size_t>(found, 1);
  const auto count = static_cast<std::size_t>(target.at_least->count);
  const auto percent = static_cast<std::size_t>(target.at_least->percent);
  return std::max<std::size_t>({count, (percent * found + 99) / 100, 1});
}

Truth truth_of(const Target& target, k8s::Availability availability, const Tally& tally) {
  if (availability == k8s::Availability::NotServed) return Truth::False;
  if (availability != k8s::Availability::Synced) return Truth::Unknown;
  if (tally.passed >= needed(target, tally.found)) return Truth::True;
  // False would let an error open a gate under `!`.
  return tally.unknown > 0 ? Truth::Unknown : Truth::False;
}

bool has_failed(const Target& target, k8s::Availability availability, const Tally& tally) {
  const std::size_t threshold = needed(target, tally.found);
  // With too few objects, the target has not failed: those still to be created may pass.
  return availability == k8s::Availability::Synced && tally.unknown == 0 &&
         tally.found >= threshold && tally.found - tally.failed < threshold;
}

}  // namespace targets
