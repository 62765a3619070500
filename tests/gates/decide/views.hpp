#pragma once

#include <string>

#include "k8s/yaml/documents.hpp"
#include "reactor/time.hpp"
#include "targets/view.hpp"

namespace gates {

inline const reactor::WallTime noon =
    std::chrono::sys_days(std::chrono::year(2026) / 6 / 1) + std::chrono::hours(12);

inline boost::json::value flow_yaml(const std::string& fields) {
  return k8s::read_each_document("--- \n{" + fields + "}").documents.at(0).value;
}

/// A letter for a target's view: True, False, failed (X), not served (N), syncing (S), failing (E),
/// or True and of a cluster-scoped kind (C).
inline targets::TargetView view_for(char letter) {
  using enum k8s::Availability;
  if (letter == 'S') return {};
  if (letter == 'N') return {.availability = NotServed};
  if (letter == 'E') return {.availability = Failing, .error = "forbidden"};
  if (letter == 'F') return {.availability = Synced};
  if (letter == 'X') {
    return {Synced, "", true, {1, 0, 1}, {{"shop", "x", {targets::Outcome::Failed, "it broke"}}}};
  }
  return {Synced, "", letter == 'T', {1, 1, 0}, {}};
}

}  // namespace gates
