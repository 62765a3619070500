#pragma once

#include <map>
#include <memory>
#include <vector>

#include "k8s/cache/projection.hpp"

namespace k8s {

/// Makes one Projection for each distinct set of fields, so that equal sets compare by address.
class ProjectionPool {
 public:
  struct Entry {
    /// Sorted.
    Fields fields;
    Projection projection;

    bool covers(const Entry& other) const {
      return this == &other || projection.covers(other.fields);
    }
  };
  /// It must not outlive the pool.
  using Ref = std::shared_ptr<const Entry>;

  Ref intern(Fields fields);

  /// The union of `parts`, which it sorts.
  Ref merge(std::vector<Ref>& parts);

 private:
  std::map<Fields, std::weak_ptr<const Entry>> entries_;
  /// Objects that follow one another are mostly selected by the same readers.
  std::vector<Ref> last_parts_;
  Ref last_union_;
};

}  // namespace k8s
