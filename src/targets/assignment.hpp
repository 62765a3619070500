#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "k8s/api/condition.hpp"

namespace targets {

/// Some of the targets in a list: bit i stands for the target at index i.
using TargetMask = std::uint64_t;

/// The mask of one target.
constexpr TargetMask only(std::size_t index) { return TargetMask{1} << index; }

/// Which targets are True and which are False. One in neither mask is Unknown. One in both is a
/// free variable, which counts as whichever value the expression needs.
struct Assignment {
  TargetMask is_true = 0;
  TargetMask is_false = 0;

  static Assignment of(std::span<const k8s::Truth> truths);

  bool operator==(const Assignment&) const = default;
};

}  // namespace targets
