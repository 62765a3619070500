#include "k8s/cache/stream.hpp"

#include <algorithm>

namespace k8s {

using namespace std::chrono_literals;

namespace {

/// Fields outlast their reader by this long, so that editing a gate does not read them again.
constexpr reactor::Duration field_linger = 5s;

}  // namespace

Stream::Stream(reactor::Loop& loop, Driver& driver)
    : loop_(loop), driver_(driver), field_sweep_(loop, [this] { store_.drop_unread_fields(); }) {}

void Stream::add(Subscription& subscription, Fields fields) {
  subscription.fields_ = store_.intern(std::move(fields));
  subscriptions_.push_back(subscription);
  if (!subscription.fields_->projection.metadata_only()) ++subscriptions_past_metadata_;
  ++poll_periods_[subscription.poll_period_];
  driver_.on_consumers();
  start(subscription);
}

void Stream::remove(Subscription& subscription) {
  subscription.unlink();
  if (!subscription.fields_->projection.metadata_only()) --subscriptions_past_metadata_;
  if (--poll_periods_[subscription.poll_period_] == 0) {
    poll_periods_.erase(subscription.poll_period_);
  }
  if (!field_sweep_.is_set()) field_sweep_.set(loop_.now() + field_linger);
  if (!has_consumers()) driver_.on_consumers();
}

void Stream::add(Observation& observation) {
  observations_.push_back(&observation);
  driver_.on_consumers();
}

void Stream::remove(Observation& observation) {
  std::erase(observations_, &observation);
  if (!has_consumers()) driver_.on_consumers();
}

void Stream::add(Read& read, Read::Query query) {
  if (availability_ != Availability::Synced && availability_ != Availability::NotServed) {
    return ReadQueue::refuse(read);
  }
  reads_.add(read, std::move(query), loop_.now());
  if (read.state() == Read::State::Pending) driver_.on_read();
}

bool Stream::wants_list() const {
  return reads_.awaits_refresh() || std::ranges::any_of(observations_, [](const Observation* one) {
           return one->progress_ == Observation::Progress::Waiting;
         });
}

Store::Detail Stream::detail() const {
  const bool whole = subscriptions_past_metadata_ > 0 ||
                     std::ranges::count(observations_, Store::Detail::Whole, &Observation::detail_);
  return whole ? Store::Detail::Whole : Store::Detail::Metadata;
}

reactor::Duration Stream::poll_period() const {
  if (poll_periods_.empty()) return 1min;
  return std::clamp<reactor::Duration>(poll_periods_.begin()->first, 1s, 24h);
}

Availability Stream::availability(bool shown) const {
  return availability_ == Availability::Synced && !shown ? Availability::Syncing : availability_;
}

void Stream::set_availability(Availability availability, const std::string& error) {
  if (availability == availability_ && error == error_) return;
  if (availability == Availability::NotServed) forget_objects();
  availability_ = availability;
  error_ = error;
  if (availability != Availability::Synced) reads_.lose_sync();
  for (Subscription& subscription : subscriptions_) {
    start(subscription);
    subscription.subscriber_.on_availability();
  }
  for (Observation* observation : observations_) observation->observer_.on_availability();
}

void Stream::set_resource(Resource resource) {
  if (resource.namespaced != resource_.namespaced) {
    forget_objects();
    for (Subscription& subscription : subscriptions_) subscription.interest_.reset();
  }
  resource_ = std::move(resource);
  for (Subscription& subscription : subscriptions_) start(subscription);
}

void Stream::begin_list() {
  listing_since_ = loop_.tick();
  for (Observation* observation : observations_) {
    if (observation->progress_ == Observation::Progress::Waiting) {
      observation->progress_ = Observation::Progress::Listing;
    }
  }
  for (const Object& object : listed_) {
    if (!observations_.empty() && !store_.objects().contains(object)) strays_.insert(object.key());
  }
  listed_.clear();
}

bool Stream::add_to_list(std::string_view text, Store::Detail detail) {
  std::optional<Object> object = store_.read(text, detail, scratch_);
  if (!object) return false;
  listed_.insert(std::move(*object));
  show(scratch_, true);
  return true;
}

void Stream::publish_list(std::string_view version, bool watched) {
  const reactor::Tick sent = listing_since_;
  replace_objects();
  reads_.listed({resource_.namespaced, watched}, to_revision(version), sent);
  for (Subscription& subscription : subscriptions_) {
    if (subscription.is_active()) continue;
    start(subscription);
    if (subscription.is_active()) subscription.subscriber_.on_availability();
  }
}

const std::string* Stream::apply(std::string_view type, std::string_view text,
                                 Store::Detail detail) {
  static const Projection identity_only;
  if (type == "ADDED" || type == "MODIFIED") {
    std::optional<Object> object = store_.read(text, detail, scratch_);
    if (!object) return nullptr;
    store_.put(std::move(*object));
    show(scratch_, false);
  } else if ((type != "DELETED" && type != "BOOKMARK") || !identity_only.read(text, scratch_)) {
    return nullptr;
  } else if (type == "DELETED") {
    const std::string key = object_key(scratch_.id.ns, scratch_.id.name);
    store_.remove(key);
    show_removed(key);
  }
  const std::string& version = scratch_.id.resource_version;
  if (!version.empty()) reads_.advance(to_revision(version));
  return &version;
}

bool Stream::load(std::string_view text, Store::Detail detail) {
  // Metadata must not replace fields that a later subscription has loaded. Its read is repeated.
  if (detail == Store::Detail::Metadata && this->detail() == Store::Detail::Whole) return true;
  std::optional<Object> object = store_.read(text, detail, scratch_);
  if (object) store_.load(std::move(*object));
  return object.has_value();
}

/// Takes a subscription as far as it can go: from waiting for discovery, to having its fields kept
/// from now on, to having them read for the objects that were there before it, to active.
void Stream::start(Subscription& subscription) {
  if (resource_.plural.empty() || subscription.is_active()) return;
  if (!subscription.interest_) {
    subscription.interest_.emplace(store_, Filter(subscription.selection_, resource_.namespaced),
                                   subscription.fields_);
  }
  // A list that is under way has passed some objects without keeping these fields.
  if (availability_ != Availability::Synced || listing_since_ != 0) return;
  if (subscription.interest_->is_loaded()) {
    subscription.load_.reset();
    subscription.interest_->activate(subscription.subscriber_);
  } else if (!subscription.load_) {
    subscription.load_ = std::make_unique<Read>(
        *this, Read::Query{.selection = subscription.selection_, .with_fields = true}, loop_.tick(),
        [this, &subscription] { on_loaded(subscription); });
  }
}

void Stream::on_loaded(Subscription& subscription) {
  const std::unique_ptr<Read> read = std::move(subscription.load_);
  start(subscription);
  if (!subscription.is_active()) return;
  if (read->state() == Read::State::Done) subscription.loaded_since_ = read->after();
  subscription.subscriber_.on_availability();
}

void Stream::replace_objects() {
  for (const std::string& key : std::exchange(strays_, {})) {
    if (!listed_.contains(std::string_view(key))) show_removed(key);
  }
  for (const Object& object : store_.objects()) {
    if (!observations_.empty() && !listed_.contains(object)) show_removed(object.key());
  }
  store_.replace(std::exchange(listed_, {}));
  listing_since_ = 0;
  for (Observation* observation : observations_) {
    if (observation->progress_ != Observation::Progress::Listing) continue;
    observation->progress_ = Observation::Progress::Shown;
    observation->observer_.on_availability();
  }
}

void Stream::forget_objects() {
  begin_list();
  replace_objects();
}

void Stream::show(const Projected& object, bool listed) {
  for (Observation* observation : observations_) {
    if (observation->progress_ == Observation::Progress::Waiting) continue;
    observation->observer_.on_object(object, listed);
  }
}

void Stream::show_removed(std::string_view key) {
  const std::size_t split = key.find('\0');
  for (Observation* observation : observations_) {
    observation->observer_.on_removed(key.substr(0, split), key.substr(split + 1));
  }
}

}  // namespace k8s
