#pragma once

#include "targets/spec/field.hpp"

namespace cli {

/// Records what the API server would refuse in a Mirror's spec.
void check_mirror_spec(const targets::Field& spec);

}  // namespace cli
