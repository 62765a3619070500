#pragma once

#include <functional>
#include <optional>

#include "k8s/cache/cache.hpp"
#include "mirror/metadata.hpp"
#include "mirror/resource.hpp"

namespace mirror {

/// Follows one Secret's or ConfigMap's metadata on the stream that gates use too.
class MetadataWatch final : k8s::Subscriber {
 public:
  /// `on_change` is not called during construction, and must not start or end a watch.
  MetadataWatch(k8s::Cache& cache, std::string_view kind, std::string ns, std::string name,
                std::function<void()> on_change)
      : kind_(resource_of(kind).kind),
        selection_{std::move(ns), std::move(name)},
        subscription_(cache, kind_, selection_, {metadata_fields(), std::chrono::minutes(1)},
                      *this) {
    on_change_ = std::move(on_change);
  }

  bool is_of(std::string_view kind, std::string_view name) const {
    return kind_.name == kind && selection_.name == name;
  }
  const k8s::Subscription& subscription() const { return subscription_; }
  const std::optional<Metadata>& metadata() const { return metadata_; }

 private:
  void on_object(const k8s::Object& object, bool /*was_selected*/, bool is_selected) override {
    metadata_.reset();
    if (is_selected) metadata_ = parse_metadata(object.to_json(kind_));
    on_availability();
  }

  void on_availability() override {
    if (on_change_) on_change_();
  }

  const k8s::Kind& kind_;
  k8s::Selection selection_;
  std::function<void()> on_change_;
  std::optional<Metadata> metadata_;
  k8s::Subscription subscription_;
};

}  // namespace mirror
