#include "promotion/model/bundle.hpp"

#include <algorithm>

namespace promotion {
namespace {

std::vector<Record> parse_records(const json::array& list) {
  std::vector<Record> records;
  records.reserve(list.size());
  for (const json::value& item : list) {
    records.push_back({text_at(item, {"gate"}), text_at(item, {"passage"}), time_at(item, {"at"}),
                       time_at(item, {"until"}), text_at(item, {"reason"})});
  }
  return records;
}

json::array records_to_json(const std::vector<Record>& records) {
  json::array list;
  for (const Record& record : records) {
    json::object item{{"gate", record.gate}, {"passage", record.passage}};
    put(item, "at", record.at);
    put(item, "until", record.until);
    put(item, "reason", record.reason);
    list.push_back(std::move(item));
  }
  return list;
}

}  // namespace

Bundle parse_bundle(const json::value& object) {
  Bundle bundle{parse_meta(object)};
  bundle.source = k8s::string_at(object, {"spec", "source"});
  bundle.artifacts = parse_artifacts(k8s::array_at(object, {"spec", "artifacts"}));
  const std::string_view stored = k8s::string_at(object, {"status", "sequence"});
  bundle.rank_is_stored = !stored.empty();
  bundle.rank = {bundle.created,
                 k8s::to_revision(stored.empty() ? bundle.id.resource_version : stored),
                 bundle.id.name};
  bundle.records = {parse_records(k8s::array_at(object, {"status", "cleared"})),
                    parse_records(k8s::array_at(object, {"status", "blocked"}))};
  return bundle;
}

Approval parse_approval(const json::value& object) {
  Approval approval{parse_meta(object), text_at(object, {"spec", "gate"}),
                    text_at(object, {"spec", "bundle"}), text_at(object, {"spec", "actor"})};
  for (const json::value& owner : k8s::array_at(object, {"metadata", "ownerReferences"})) {
    if (k8s::string_at(owner, {"kind"}) == "Bundle") approval.bundle_uid = text_at(owner, {"uid"});
  }
  return approval;
}

std::vector<Artifact> parse_artifacts(const json::array& list) {
  std::vector<Artifact> artifacts;
  artifacts.reserve(list.size());
  for (const json::value& item : list) {
    artifacts.push_back({text_at(item, {"name"}), text_at(item, {"repo"}),
                         text_at(item, {"version"}), text_at(item, {"digest"})});
  }
  return artifacts;
}

json::array to_json(const std::vector<Artifact>& artifacts) {
  json::array list;
  for (const Artifact& artifact : artifacts) {
    json::object item;
    put(item, "name", artifact.name);
    put(item, "repo", artifact.repo);
    put(item, "version", artifact.version);
    put(item, "digest", artifact.digest);
    list.push_back(std::move(item));
  }
  return list;
}

json::object to_json(const Rank& rank, const Records& records) {
  return {{"sequence", std::to_string(rank.sequence)},
          {"cleared", records_to_json(records.cleared)},
          {"blocked", records_to_json(records.blocked)}};
}

const Record* find_record(const std::vector<Record>& records, std::string_view gate) {
  const auto found = std::ranges::find(records, gate, &Record::gate);
  return found == records.end() ? nullptr : &*found;
}

}  // namespace promotion
