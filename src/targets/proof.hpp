#pragma once

namespace targets {

/// Shows that a claim was true in the cluster, all at one instant. Only a TargetSet can make one,
/// and every act asks for one, so no act can rest on the cache alone.
class Proof {
 public:
  /// Whether the claim rests on the very gate that made it.
  bool is_cyclic() const { return cyclic_; }

 private:
  friend class TargetSet;
  explicit Proof(bool cyclic) : cyclic_(cyclic) {}

  bool cyclic_;
};

}  // namespace targets
