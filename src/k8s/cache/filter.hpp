#pragma once

#include <string_view>
#include <vector>

#include "k8s/cache/label_index.hpp"

namespace k8s {

/// A selection as it applies to one kind, and where the index files the objects that it may cover.
struct Filter {
  /// `chosen` must outlive it.
  Filter(const Selection& chosen, bool is_namespaced)
      : selection(chosen), namespaced(is_namespaced) {}

  /// Empty for all namespaces, or none.
  std::string_view ns() const { return namespaced ? selection.ns : std::string_view(); }

  bool covers(std::string_view object_ns, std::string_view name, Labels labels) const;
  bool covers(const Object& object) const {
    return covers(object.ns(), object.name(), object.labels());
  }

  /// Only for a selection by labels.
  AnchorShape shape() const;

  std::vector<Anchor> anchors() const;

  const Selection& selection;
  /// The term of the label selector to file it under, if any.
  const Requirement* term = nullptr;
  bool namespaced;
};

/// Whether every object that passes this term has its label, so that the index can find them.
inline bool is_indexable(const Requirement& term) {
  return term.op == Requirement::Operator::In || term.op == Requirement::Operator::Exists;
}

}  // namespace k8s
