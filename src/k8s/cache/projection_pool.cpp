#include "k8s/cache/projection_pool.hpp"

#include <algorithm>

namespace k8s {
namespace {

template <class T>
void sort_without_repeats(std::vector<T>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace

ProjectionPool::Ref ProjectionPool::intern(Fields fields) {
  sort_without_repeats(fields);
  const auto [place, is_new] = entries_.try_emplace(std::move(fields));
  if (!is_new) return place->second.lock();
  Ref entry(new Entry{place->first, Projection(place->first)}, [this, place](const Entry* unused) {
    entries_.erase(place);
    delete unused;
  });
  place->second = entry;
  return entry;
}

ProjectionPool::Ref ProjectionPool::merge(std::vector<Ref>& parts) {
  sort_without_repeats(parts);
  if (parts.size() == 1) return parts.front();
  if (!last_union_ || parts != last_parts_) {
    Fields all;
    for (const Ref& part : parts) all.insert(all.end(), part->fields.begin(), part->fields.end());
    last_union_ = intern(std::move(all));
    last_parts_ = parts;
  }
  return last_union_;
}

}  // namespace k8s
