#pragma once

#include <string>

#include "k8s/client/client.hpp"
#include "k8s/wire/framing.hpp"

namespace k8s {

struct ListOptions {
  /// A collection's path, with any selectors in its query.
  std::string path;
  bool metadata_only = false;
  /// List the objects as they were at this resourceVersion, instead of as they are.
  std::string at_version;
  reactor::Duration page_timeout = std::chrono::seconds(65);
};

struct Listed {
  /// The last page's. Unless it is `ok`, the items given so far are not the whole list.
  Reply reply;
  /// Where a watch carries on from.
  std::string resource_version;
};

/// Lists page by page, handing over each item's JSON text as it arrives. Items of built-in kinds
/// have no `kind` or `apiVersion`.
reactor::Task<Listed> list(Client& client, ListOptions options, TextSink on_item);

}  // namespace k8s
