#pragma once

#include <string>
#include <vector>

#include "gates/spec/spec.hpp"
#include "promotion/model/gate_status.hpp"

namespace promotion {

inline constexpr std::size_t max_admits = 16;
inline constexpr std::size_t max_upstreams = 16;
inline constexpr std::int64_t max_approvals = 100;
inline constexpr std::int64_t max_retain = 10'000;

/// What the Bundles of one source need.
struct Admission {
  std::string source;
  std::vector<std::string> after;
  reactor::Duration soak{};
  std::size_t approvals = 0;
};

/// A PromotionGate's spec, with every default filled in.
struct GateSpec {
  /// These three are empty if there are mistakes, so that an invalid gate admits and reads nothing.
  std::vector<Admission> admits;
  std::vector<gates::Window> windows;
  std::vector<targets::Target> requirements;
  bool automatic = false;
  bool suspend = false;
  bool has_health = false;
  reactor::Duration verify_timeout = std::chrono::hours(1);
  std::size_t retain = 20;
  /// What `parse_recipe` reads, as JSON. It is parsed only while it is needed.
  std::string recipe;
  targets::Problems problems;

  bool valid() const { return !admits.empty(); }
};

struct Gate : Meta {
  std::int64_t generation = 0;
  /// Whether this process's shard serves it.
  bool ours = true;
  GateSpec spec;
  GateStatus status;
};

/// Reads a whole PromotionGate, of any shape.
Gate parse_gate(const json::value& object, const targets::Policy& policy);

}  // namespace promotion
