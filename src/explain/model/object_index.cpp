#include "explain/model/object_index.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "explain/model/gate.hpp"
#include "k8s/api/json.hpp"

namespace explain {
namespace {

constexpr std::string_view every_namespace = "*";

std::string bucket_key(const k8s::Kind& kind, std::string_view ns, std::string_view trait) {
  return fmt::format("{}\n{}\n{}\n{}", kind.group(), kind.name, ns, trait);
}

std::string name_trait(std::string_view name) { return fmt::format("name {}", name); }

std::string key_trait(std::string_view key) { return fmt::format("key {}", key); }

std::string label_trait(std::string_view key, std::string_view value) {
  return fmt::format("label {}={}", key, value);
}

/// Every object that meets the term has at least one of these traits.
std::vector<std::string> traits_for(const k8s::Requirement& term) {
  if (term.op == k8s::Requirement::Operator::Exists) return {key_trait(term.key)};
  if (term.op != k8s::Requirement::Operator::In) return {""};
  std::vector<std::string> traits;
  for (const std::string& value : term.values) traits.push_back(label_trait(term.key, value));
  return traits;
}

}  // namespace

void ObjectIndex::add(std::size_t id, const json::value& object, std::string_view ns) {
  const k8s::Kind kind = kind_of(object);
  const json::value& labels = k8s::value_at(object, {"metadata", "labels"});
  const auto file_under = [&](std::string_view trait) {
    buckets_[bucket_key(kind, every_namespace, trait)].push_back({id, &labels});
    buckets_[bucket_key(kind, ns, trait)].push_back({id, &labels});
  };
  file_under("");
  file_under(name_trait(k8s::string_at(object, {"metadata", "name"})));
  if (!labels.is_object()) return;
  for (const auto& label : labels.get_object()) {
    file_under(key_trait(label.key()));
    file_under(label_trait(label.key(), k8s::string_at(label.value(), {})));
  }
}

std::vector<const ObjectIndex::Bucket*> ObjectIndex::buckets(
    const k8s::Kind& kind, std::string_view ns, const std::vector<std::string>& traits) const {
  std::vector<const Bucket*> found;
  const auto look = [&](std::string_view where, const std::string& trait) {
    const auto bucket = buckets_.find(bucket_key(kind, where, trait));
    if (bucket != buckets_.end()) found.push_back(&bucket->second);
  };
  for (const std::string& trait : traits) {
    look(ns.empty() ? every_namespace : ns, trait);
    if (!ns.empty()) look("", trait);
  }
  return found;
}

std::vector<std::size_t> ObjectIndex::select(const k8s::Kind& kind,
                                             const k8s::Selection& selection) const {
  const auto size_of = [](const std::vector<const Bucket*>& some) {
    std::size_t size = 0;
    for (const Bucket* bucket : some) size += bucket->size();
    return size;
  };
  auto narrowest =
      buckets(kind, selection.ns, {selection.name.empty() ? "" : name_trait(selection.name)});
  for (const k8s::Requirement& term : selection.labels.requirements) {
    auto candidates = buckets(kind, selection.ns, traits_for(term));
    if (size_of(candidates) < size_of(narrowest)) narrowest = std::move(candidates);
  }

  std::vector<std::size_t> ids;
  for (const Bucket* bucket : narrowest) {
    for (const Entry& entry : *bucket) {
      const auto label = [&](std::string_view key) -> std::optional<std::string_view> {
        const json::value& value = k8s::value_at(*entry.labels, {key});
        return value.is_null() ? std::nullopt : std::optional(k8s::string_at(value, {}));
      };
      if (selection.labels.matches(label)) ids.push_back(entry.id);
    }
  }
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

}  // namespace explain
