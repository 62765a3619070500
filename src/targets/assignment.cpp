#include "targets/assignment.hpp"

namespace targets {

Assignment Assignment::of(std::span<const k8s::Truth> truths) {
  Assignment out;
  for (std::size_t i = 0; i < truths.size(); ++i) {
    if (truths[i] == k8s::Truth::True) out.is_true |= only(i);
    if (truths[i] == k8s::Truth::False) out.is_false |= only(i);
  }
  return out;
}

}  // namespace targets
