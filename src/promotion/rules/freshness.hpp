#pragma once

#include <span>
#include <string>
#include <vector>

#include "k8s/api/fields.hpp"
#include "promotion/model/recipe.hpp"
#include "targets/spec/target.hpp"

namespace promotion {

/// Tells whether what a target sees of an object may date from before a Passage's changes.
class Freshness {
 public:
  /// Marks of a whole kind count only when `verifying`.
  Freshness(const targets::Target& target, Pin pin, std::span<const Mark> marks, bool verifying);

  /// What `objection` reads.
  k8s::Fields fields() const;

  /// Why the object cannot be judged yet; empty if it can.
  std::string_view objection(const json::value& object) const;

 private:
  std::vector<Mark> marks_;
  Pin pin_;
  bool reads_status_;
  /// `ready` on an Argo CD Application, which checks what spec the status is about.
  bool checks_compared_source_;
};

/// Whether a target's verdict depends on `status`.
bool reads_status(const targets::Target& target);

/// Whether both are versions of one kind.
bool same_kind(const k8s::Kind& a, const k8s::Kind& b);

}  // namespace promotion
