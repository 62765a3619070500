#pragma once

#include <boost/json/fwd.hpp>

#include "targets/spec/problem.hpp"

namespace cli {

/// Whether the object is a gate, or is plainly meant for one despite its `apiVersion` or `kind`.
bool is_meant_as_gate(const boost::json::value& object);

/// What kubectl would refuse in an object of any kind.
targets::Problems check_object(const boost::json::value& object);

/// What the API server would refuse in a gate outside its spec.
targets::Problems check_gate_envelope(const boost::json::value& gate);

/// An override that the operator could not read, and annotations that only look like one.
targets::Problems check_override(const boost::json::value& gate);

}  // namespace cli
