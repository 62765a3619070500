#include "k8s/cache/label_index.hpp"

#include <algorithm>

#include <boost/container_hash/hash.hpp>

namespace k8s {
namespace {

constexpr std::size_t with_value = 1;
constexpr std::size_t with_namespace = 2;

std::size_t variant_of(const AnchorShape& shape) {
  return (shape.by_value ? with_value : 0) | (shape.by_namespace ? with_namespace : 0);
}

Anchor make_anchor(std::size_t variant, std::string_view key, std::string_view ns,
                   std::string_view value) {
  Anchor anchor = variant;
  boost::hash_combine(anchor, TextHash{}(key));
  if ((variant & with_namespace) != 0) boost::hash_combine(anchor, TextHash{}(ns));
  if ((variant & with_value) != 0) boost::hash_combine(anchor, TextHash{}(value));
  return anchor;
}

}  // namespace

Anchor AnchorShape::anchor(std::string_view ns, std::string_view value) const {
  return make_anchor(variant_of(*this), key, ns, value);
}

int& LabelIndex::uses_of(const AnchorShape& shape) {
  const auto entry = shapes_.try_emplace(shape.key, Uses{absent, absent, absent, absent}).first;
  return entry->second.at(variant_of(shape));
}

bool LabelIndex::retain(const AnchorShape& shape) {
  int& uses = uses_of(shape);
  const bool is_new = uses == absent;
  uses = is_new ? 1 : uses + 1;
  return is_new;
}

void LabelIndex::release(const AnchorShape& shape) { --uses_of(shape); }

bool LabelIndex::has(const AnchorShape& shape) const {
  const auto found = shapes_.find(shape.key);
  return found != shapes_.end() && found->second.at(variant_of(shape)) != absent;
}

void LabelIndex::clear() {
  entries_.clear();
  for (auto& [key, uses] : shapes_) std::ranges::replace(uses, 0, absent);
  std::erase_if(shapes_,
                [](const auto& shape) { return std::ranges::max(shape.second) == absent; });
}

void LabelIndex::insert(const Object& object) {
  std::vector<Anchor> anchors;
  anchors_of(object, anchors);
  for (const Anchor anchor : anchors) entries_.emplace(anchor, &object);
}

void LabelIndex::erase(const Object& object) {
  std::vector<Anchor> anchors;
  anchors_of(object, anchors);
  for (const Anchor anchor : anchors) entries_.erase({anchor, &object});
}

void LabelIndex::anchors_of(const Object& object, std::vector<Anchor>& out) const {
  if (shapes_.empty()) return;
  const auto add = [&](std::string_view key, std::string_view value) {
    const auto found = shapes_.find(key);
    if (found == shapes_.end()) return;
    for (std::size_t variant = 0; variant < found->second.size(); ++variant) {
      if (found->second[variant] == absent) continue;
      out.push_back(make_anchor(variant, key, object.ns(), value));
    }
  };
  add("", "");
  object.labels().each(add);
}

void LabelIndex::each_object(Anchor anchor, const std::function<void(const Object&)>& visit) const {
  for (auto at = entries_.lower_bound({anchor, nullptr});
       at != entries_.end() && at->first == anchor; ++at) {
    visit(*at->second);
  }
}

}  // namespace k8s
