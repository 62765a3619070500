#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "k8s/runtime/runtime.hpp"

namespace k8s {

/// Brings a controller the versions of one kind's objects, in order, with its own writes included
/// as soon as the server answers them.
///
/// The watch may then still bring versions that such a write has replaced. Acting on one would
/// repeat the write, so the informer drops them, up to and including the echo of the write itself.
class Informer final : Observer {
 public:
  enum class Origin { List, Watch, OwnWrite };

  class Handler {
   public:
    /// After a list it may be a version that was shown before, or even an older one.
    virtual void on_version(Informer& informer, const Projected& object, Origin origin) = 0;

    /// It may name an object that was never shown.
    virtual void on_removed(Informer& informer, std::string_view ns, std::string_view name) = 0;

    virtual void on_availability(Informer& informer) = 0;

    /// The watch has brought a version that our own write had shown or replaced.
    virtual void on_echo(const Identity& /*id*/) {}

   protected:
    ~Handler() = default;
  };

  /// A write in flight that has the newest version shown as its precondition.
  class OwnWrite {
   public:
    OwnWrite(Informer& informer, const Identity& over);
    OwnWrite(const OwnWrite&) = delete;
    OwnWrite& operator=(const OwnWrite&) = delete;
    ~OwnWrite() { informer_.in_flight_.erase(entry_); }

    /// Whether another version has been shown since it was sent.
    bool overtaken() const { return overtaken_; }

    /// Shows the handler the object that the server stored, unless that is old news by now.
    void succeed(std::string_view stored);

   private:
    friend class Informer;

    Informer& informer_;
    std::string over_;
    std::multimap<std::string, OwnWrite*>::iterator entry_;
    bool overtaken_ = false;
  };

  /// `resource` must outlive it.
  Informer(Runtime& runtime, const Resource& resource, Handler& handler)
      : resource_(resource),
        handler_(handler),
        observation_(runtime.cache(), resource.kind, *this) {}

  const Resource& resource() const { return resource_; }
  bool synced() const { return observation_.availability() == Availability::Synced; }

  /// Whether every object has been listed, now or earlier.
  bool has_synced() const { return has_synced_; }

 private:
  void on_object(const Projected& object, bool listed) override;
  void on_removed(std::string_view ns, std::string_view name) override;
  void on_availability() override;
  void overtake_writes(const std::string& key, std::string_view version);

  const Resource& resource_;
  Handler& handler_;
  std::multimap<std::string, OwnWrite*> in_flight_;
  /// By object key, the version of our own write that the watch has yet to bring.
  std::unordered_map<std::string, std::string> awaited_echoes_;
  bool has_synced_ = false;
  Observation observation_;
};

}  // namespace k8s
