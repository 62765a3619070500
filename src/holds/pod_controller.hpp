#pragma once

#include "gates/run/controller.hpp"

namespace holds {

/// Removes a pod's `gate.sh/NAME` and `cluster.gate.sh/NAME` scheduling gates as those gates open.
/// It keeps only the pods that are held. Each scheduling gate is removed by the shard of its gate.
class PodController {
 public:
  /// `gates` must outlive it.
  PodController(k8s::Runtime& runtime, const gates::Controller& gates);

  std::size_t held() const { return controller_.size(); }

 private:
  k8s::Controller controller_;
};

}  // namespace holds
