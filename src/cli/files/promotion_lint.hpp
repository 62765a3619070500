#pragma once

#include <span>

#include <boost/json/value.hpp>

#include "cli/files/findings.hpp"
#include "gates/spec/spec.hpp"
#include "k8s/api/kind.hpp"
#include "targets/spec/field.hpp"

namespace cli {

/// A PromotionGate in a file.
struct WrittenEnvironment {
  boost::json::value object;
  Origin origin;
};

/// Whether it is Bundle, PromotionGate, Passage or Approval.
bool is_promotion_kind(const k8s::Kind& kind);

/// These record what the API server would refuse in a spec.
void check_bundle_spec(const targets::Field& spec);
void check_passage_spec(const targets::Field& spec);
void check_approval_spec(const targets::Field& spec);

/// The mistakes in a PromotionGate's spec, and a name that is too long for a label.
targets::Problems check_promotion_object(const boost::json::value& object,
                                         const targets::Policy& policy);

/// Reports each gate that is upstream of itself for some source.
void check_upstream_cycles(std::span<const WrittenEnvironment> all, Findings& findings);

}  // namespace cli
