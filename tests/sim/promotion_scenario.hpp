#pragma once

#include "scenario.hpp"

namespace sim {

/// Bundles cross three environments while the operator is killed after its writes, a deposed leader
/// keeps acting, and the network misbehaves. `openings` counts the Passages that succeeded.
Outcome run_promotion(std::uint64_t seed, bool trace);

/// A Bundle must cross while writes are slow and the gate's health message keeps changing.
Outcome run_busy_crossing(std::uint64_t seed, bool trace);

/// `count` Bundles in turn fail to cross one automatic gate, after a dozen that crossed.
Outcome run_failed_crossings(std::size_t count);

}  // namespace sim
