#pragma once

#include <optional>

#include "targets/judge/judge.hpp"
#include "targets/judge/matching.hpp"

namespace targets::judging {

/// Whether a field that is present stands to `operand` as the validator's operator asks; for In
/// and NotIn, `operand` is one of the values. Nothing if the two cannot be compared.
std::optional<bool> compare(const JsonPointer& validator, const boost::json::value& field,
                            const boost::json::value& operand, Steps& steps);

}  // namespace targets::judging
