#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "k8s/api/json.hpp"
#include "k8s/api/revision.hpp"
#include "k8s/wire/identity.hpp"
#include "reactor/time.hpp"

namespace promotion {

namespace json = boost::json;

/// A time as objects carry it. Zero means that it is not set.
using Time = std::chrono::sys_seconds;

/// What is kept of any object's metadata.
struct Meta {
  k8s::Identity id;
  Time created{};
  bool deleting = false;
  /// When this process last learnt of a change that an act must not be older than.
  reactor::Tick changed_at = 0;
};

Meta parse_meta(const json::value& object);

inline std::string text_at(const json::value& root, k8s::Keys keys) {
  return std::string(k8s::string_at(root, keys));
}

Time time_at(const json::value& root, k8s::Keys keys);

/// These set a field unless the value is empty or zero.
void put(json::object& object, std::string_view key, std::string_view text);
void put(json::object& object, std::string_view key, Time time);

/// Parses a whole object; null if the text is not JSON.
json::value parse_json(std::string_view text);

}  // namespace promotion
