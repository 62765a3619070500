#pragma once

#include <string_view>

#include "database.hpp"

namespace sim {

/// An object with nothing but a name, and a namespace unless that is empty.
inline json::value blank(std::string_view ns, std::string_view name) {
  json::value object;
  json::object& metadata = object.emplace_object()["metadata"].emplace_object();
  metadata["name"] = name;
  if (!ns.empty()) metadata["namespace"] = ns;
  return object;
}

/// A copy of the stored object to edit, or a blank one.
inline json::value draft(const Table& table, std::string_view ns, std::string_view name) {
  const Version* old = table.find(ns, name);
  return old != nullptr ? old->object : blank(ns, name);
}

/// The object under `key`, made if need be.
inline json::object& member(json::value& parent, std::string_view key) {
  json::value& child = parent.as_object()[key];
  return child.is_object() ? child.get_object() : child.emplace_object();
}

}  // namespace sim
