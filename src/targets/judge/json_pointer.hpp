#pragma once

#include "targets/judge/judge.hpp"
#include "targets/judge/matching.hpp"

namespace targets::judging {

Verdict judge_pointer(const JsonPointer& validator, const k8s::Kind& kind,
                      const boost::json::value& object, Disclosure disclosure, Steps& steps);

void add_pointer_fields(k8s::Fields& fields, const JsonPointer& validator);

}  // namespace targets::judging
