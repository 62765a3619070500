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

void LabelIndex::retain(const AnchorShape& shape) {
  if (++shapes_[shape.key].at(variant_of(shape)).uses == 1) {
    unused_.erase({shape.key, variant_of(shape)});
  }
}

void LabelIndex::release(const AnchorShape& shape) {
  if (--shapes_.at(shape.key).at(variant_of(shape)).uses == 0) {
    unused_.emplace(shape.key, variant_of(shape));
  }
}

LabelIndex::Visit LabelIndex::fill(const AnchorShape& shape) {
  Shape& filed = shapes_.at(shape.key).at(variant_of(shape));
  filed.filled = true;
  return [&filed, shape](const Object& object) {
    const auto add = [&](std::string_view key, std::string_view value) {
      if (key == shape.key) filed.entries.emplace(shape.anchor(object.ns(), value), &object);
    };
    add("", "");
    object.labels().each(add);
  };
}

bool LabelIndex::has(const AnchorShape& shape) const {
  const auto found = shapes_.find(shape.key);
  return found != shapes_.end() && found->second.at(variant_of(shape)).filled;
}

bool LabelIndex::drop_unused_shape() {
  if (unused_.empty()) return false;
  const auto [key, variant] = std::move(unused_.extract(unused_.begin()).value());
  const auto found = shapes_.find(key);
  if (found == shapes_.end()) return true;
  found->second.at(variant) = {};
  const auto is_empty = [](const Shape& shape) { return shape.uses == 0 && !shape.filled; };
  if (std::ranges::all_of(found->second, is_empty)) shapes_.erase(found);
  return true;
}

template <class VisitAnchor>
void LabelIndex::each_anchor(const Object& object, VisitAnchor visit) {
  if (shapes_.empty()) return;
  const auto add = [&](std::string_view key, std::string_view value) {
    const auto found = shapes_.find(key);
    if (found == shapes_.end()) return;
    for (std::size_t variant = 0; variant < found->second.size(); ++variant) {
      Shape& shape = found->second[variant];
      if (shape.uses > 0 || shape.filled) {
        visit(shape, make_anchor(variant, key, object.ns(), value));
      }
    }
  };
  add("", "");
  object.labels().each(add);
}

void LabelIndex::insert(const Object& object) {
  each_anchor(object, [&](Shape& shape, Anchor anchor) {
    if (shape.filled) shape.entries.emplace(anchor, &object);
  });
}

void LabelIndex::erase(const Object& object) {
  each_anchor(object, [&](Shape& shape, Anchor anchor) { shape.entries.erase({anchor, &object}); });
}

void LabelIndex::anchors_of(const Object& object, std::vector<Anchor>& out) {
  each_anchor(object, [&](const Shape& /*shape*/, Anchor anchor) { out.push_back(anchor); });
}

void LabelIndex::each_object(const AnchorShape& shape, Anchor anchor, const Visit& visit) const {
  const auto& entries = shapes_.at(shape.key).at(variant_of(shape)).entries;
  for (auto at = entries.lower_bound({anchor, nullptr}); at != entries.end() && at->first == anchor;
       ++at) {
    visit(*at->second);
  }
}

}  // namespace k8s
