#pragma once

#include <cstddef>
#include <string>
#include <unordered_map>
#include <vector>

#include <boost/json/value.hpp>

#include "k8s/api/kind.hpp"
#include "k8s/api/selector.hpp"

namespace explain {

/// Finds the objects that a target selects, without looking at the rest.
class ObjectIndex {
 public:
  /// The object must outlive the index. With an empty `ns` it is in every namespace.
  void add(std::size_t id, const boost::json::value& object, std::string_view ns);

  /// The ids of the selected objects, in rising order. The version in `kind` is ignored.
  std::vector<std::size_t> select(const k8s::Kind& kind, const k8s::Selection& selection) const;

 private:
  struct Entry {
    std::size_t id;
    const boost::json::value* labels;
  };
  using Bucket = std::vector<Entry>;

  std::vector<const Bucket*> buckets(const k8s::Kind& kind, std::string_view ns,
                                     const std::vector<std::string>& traits) const;

  /// By group, kind, namespace and one trait: a name, a label's key, a label, or none.
  std::unordered_map<std::string, Bucket> buckets_;
};

}  // namespace explain
