#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include <boost/json/monotonic_resource.hpp>

#include "k8s/api/json.hpp"
#include "k8s/api/resource.hpp"
#include "reactor/loop.hpp"

namespace sim {

namespace json = boost::json;
using k8s::array_at;
using k8s::integer_at;
using k8s::string_at;
using k8s::true_at;
using k8s::value_at;

/// A resourceVersion. One count covers every kind, as in etcd.
using Revision = std::uint64_t;

inline constexpr std::size_t max_tables = 16;

/// One state of one object. It never changes, and lives as long as the database.
struct Version {
  std::string ns;
  std::string name;
  Revision revision = 0;
  reactor::Instant at;
  std::int64_t generation = 0;
  bool deleted = false;
  /// Whether an operator made it, by a write to `/status`.
  bool status_write = false;
  /// The state before, of the same uid; null for a new object.
  const Version* previous = nullptr;
  /// The entry before under this name, which may be the deletion of another uid.
  const Version* older = nullptr;
  json::value object;
  std::string text;
  /// The text of its metadata alone, once somebody has asked for that.
  mutable std::string metadata_text;

  /// The first version that had this one's uid and spec.
  const Version& origin() const;

  /// The newest version, up to this one, that was not an operator's status write.
  const Version& last_change() const;
};

/// Every state that the objects of one kind have had.
struct Table {
  k8s::Resource resource;
  /// Its place among the database's tables.
  std::size_t index = 0;
  bool served = true;
  /// Oldest first.
  std::vector<const Version*> history;
  /// The last entry of `history` for each namespace and name.
  std::map<std::pair<std::string_view, std::string_view>, const Version*> newest;

  static constexpr Revision latest = UINT64_MAX;

  /// Null if there was no such object then.
  const Version* find(std::string_view ns, std::string_view name, Revision at = latest) const;

  /// The objects as they were, by namespace and name.
  std::vector<const Version*> list(Revision at = latest) const;
};

/// The simulated cluster's objects, of any kind. Scenarios change it directly, as users would.
class Database {
 public:
  /// When the database reached a revision.
  struct Tick {
    Revision revision = 0;
    reactor::Instant at;
  };

  explicit Database(reactor::Loop& loop);

  Table& define(k8s::Resource resource);
  std::deque<Table>& tables() { return tables_; }

  /// Null if the kind was never defined.
  const Table* table(std::string_view api_version, std::string_view kind) const;

  /// Installs or removes a kind. Removing it deletes its objects first.
  void serve(Table& table, bool served);

  /// Creates or replaces an object, and keeps its uid, generation and resourceVersion as the API
  /// server does. A write that changes nothing makes no new version.
  const Version& put(Table& table, json::value object, bool status_write = false);

  /// Does nothing if there is no such object.
  void remove(Table& table, std::string_view ns, std::string_view name);

  /// Memory that is freed only with the database. An object built there is stored with no copy.
  json::storage_ptr storage() { return &arena_; }

  Revision revision() const { return timeline_.back().revision; }
  Revision revision_at(reactor::Instant at) const;

  /// Every revision of the present history, oldest first.
  const std::vector<Tick>& timeline() const { return timeline_; }

  /// Whether this revision belongs to a history that a restore discarded.
  bool is_lost(Revision revision) const;

  /// From now on, lists and watches from before this moment get 410.
  void compact() { compacted_ = revision(); }
  Revision compacted() const { return compacted_; }

  /// Discards all that came after `backup`. The revision goes back, but no number is used twice.
  /// Which kinds are served is left to the caller.
  void restore(Revision backup);

  /// Called after each change to a table.
  std::function<void(const Table&)> on_change;

 private:
  Revision next_revision() const;
  const Version& append(Table& table, Version version);

  reactor::Loop& loop_;
  json::monotonic_resource arena_{std::size_t{1} << 16U};
  std::deque<Version> versions_;
  std::deque<Table> tables_;
  std::vector<Tick> timeline_;
  Revision compacted_ = 0;
  Revision restores_ = 0;
};

}  // namespace sim
