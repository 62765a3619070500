#include "database.hpp"

#include <algorithm>
#include <stdexcept>

#include <boost/json/serialize.hpp>

#include "k8s/api/timestamp.hpp"

namespace sim {
namespace {

/// Revisions rise by this much, and their last digits count the restores.
constexpr Revision revision_step = 1000;

const Version* as_of(const Version* version, Revision at) {
  while (version != nullptr && version->revision > at) version = version->older;
  return version != nullptr && !version->deleted ? version : nullptr;
}

}  // namespace

const Version& Version::origin() const {
  const Version* first = this;
  while (first->previous != nullptr && first->previous->generation == generation) {
    first = first->previous;
  }
  return *first;
}

const Version& Version::last_change() const {
  const Version* change = this;
  while (change->status_write) change = change->previous;
  return *change;
}

const Version* Table::find(std::string_view ns, std::string_view name, Revision at) const {
  const auto found = newest.find({ns, name});
  return found == newest.end() ? nullptr : as_of(found->second, at);
}

std::vector<const Version*> Table::list(Revision at) const {
  std::vector<const Version*> found;
  found.reserve(newest.size());
  for (const auto& [key, last] : newest) {
    if (const Version* version = as_of(last, at)) found.push_back(version);
  }
  return found;
}

Database::Database(reactor::Loop& loop) : loop_(loop), timeline_{{revision_step, loop.now()}} {}

Table& Database::define(k8s::Resource resource) {
  if (tables_.size() == max_tables) throw std::length_error("too many simulated kinds");
  return tables_.emplace_back(Table{.resource = std::move(resource), .index = tables_.size()});
}

const Table* Database::table(std::string_view api_version, std::string_view kind) const {
  for (const Table& table : tables_) {
    const k8s::Kind& defined = table.resource.kind;
    if (defined.name == kind && defined.api_version == api_version) return &table;
  }
  return nullptr;
}

void Database::serve(Table& table, bool served) {
  if (table.served == served) return;
  if (!served) {
    for (const Version* version : table.list()) remove(table, version->ns, version->name);
  }
  table.served = served;
  if (on_change) on_change(table);
}

const Version& Database::put(Table& table, json::value object, bool status_write) {
  const Version* previous = table.find(string_at(object, {"metadata", "namespace"}),
                                       string_at(object, {"metadata", "name"}));
  object.as_object()["apiVersion"] = table.resource.kind.api_version;
  object.as_object()["kind"] = table.resource.kind.name;
  json::object& metadata = object.at("metadata").as_object();
  std::int64_t generation = 1;
  if (previous == nullptr) {
    metadata["uid"] = "uid-" + std::to_string(next_revision());
    metadata["creationTimestamp"] = k8s::format_time(loop_.wall_now());
  } else {
    for (const char* kept : {"uid", "creationTimestamp", "resourceVersion"}) {
      metadata[kept] = value_at(previous->object, {"metadata", kept});
    }
    const bool respecified =
        !status_write && value_at(object, {"spec"}) != value_at(previous->object, {"spec"});
    generation = previous->generation + (respecified ? 1 : 0);
  }
  metadata["generation"] = generation;
  if (previous != nullptr && generation == previous->generation &&
      (status_write ? value_at(object, {"status"}) == value_at(previous->object, {"status"})
                    : object == previous->object)) {
    return *previous;
  }
  return append(table, {.generation = generation,
                        .status_write = status_write,
                        .previous = previous,
                        .object = std::move(object)});
}

void Database::remove(Table& table, std::string_view ns, std::string_view name) {
  const Version* last = table.find(ns, name);
  if (last == nullptr) return;
  append(
      table,
      {.generation = last->generation, .deleted = true, .previous = last, .object = last->object});
}

Revision Database::revision_at(reactor::Instant at) const {
  const auto after = std::ranges::upper_bound(timeline_, at, {}, &Tick::at);
  return after == timeline_.begin() ? 0 : std::prev(after)->revision;
}

bool Database::is_lost(Revision revision) const {
  return revision != 0 && !std::ranges::binary_search(timeline_, revision, {}, &Tick::revision);
}

void Database::restore(Revision backup) {
  ++restores_;
  while (revision() > backup) timeline_.pop_back();
  for (Table& table : tables_) {
    for (; !table.history.empty() && table.history.back()->revision > backup;
         table.history.pop_back()) {
      const Version& lost = *table.history.back();
      table.newest[{lost.ns, lost.name}] = lost.older;
    }
  }
  compact();
}

Revision Database::next_revision() const {
  return (revision() / revision_step + 1) * revision_step + restores_;
}

const Version& Database::append(Table& table, Version version) {
  Version& stored = versions_.emplace_back(std::move(version));
  stored.revision = next_revision();
  stored.at = loop_.now();
  stored.object.at("metadata").as_object()["resourceVersion"] = std::to_string(stored.revision);
  stored.ns = string_at(stored.object, {"metadata", "namespace"});
  stored.name = string_at(stored.object, {"metadata", "name"});
  stored.text = json::serialize(stored.object);
  stored.older = std::exchange(table.newest[{stored.ns, stored.name}], &stored);
  table.history.push_back(&stored);
  timeline_.push_back({stored.revision, stored.at});
  if (on_change) on_change(table);
  return stored;
}

}  // namespace sim
