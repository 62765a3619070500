#include "k8s/cache/filter.hpp"

#include <algorithm>

namespace k8s {

bool Filter::covers(std::string_view object_ns, std::string_view name, Labels labels) const {
  if (!selection.name.empty()) return object_ns == ns() && name == selection.name;
  return (ns().empty() || object_ns == ns()) && labels.match(selection.labels);
}

AnchorShape Filter::shape() const {
  if (term == nullptr) return {.by_namespace = !ns().empty()};
  return {term->key, term->op == Requirement::Operator::In, !ns().empty()};
}

std::vector<Anchor> Filter::anchors() const {
  if (!selection.name.empty()) return {TextHash{}(object_key(ns(), selection.name))};
  const AnchorShape filed_as = shape();
  if (!filed_as.by_value) return {filed_as.anchor(ns(), "")};
  std::vector<Anchor> all;
  for (const std::string& value : term->values) all.push_back(filed_as.anchor(ns(), value));
  // A value listed twice must not count its objects twice.
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

}  // namespace k8s
