#pragma once

#include <map>
#include <string>
#include <string_view>

#include <boost/intrusive/list.hpp>

namespace reactor {

/// The base of an item that can be in one list at a time, and leaves it when it is destroyed.
using Linked =
    boost::intrusive::list_base_hook<boost::intrusive::link_mode<boost::intrusive::auto_unlink>>;

/// A list of `Linked` items. It does not own them.
template <class Item>
using LinkedList = boost::intrusive::list<Item, boost::intrusive::constant_time_size<false>>;

/// A queue in which lanes take turns, so that a flood in one lane cannot delay the others.
template <class Item>
class FairQueue {
 public:
  void push(std::string_view lane, Item& item) {
    auto found = lanes_.find(lane);
    if (found == lanes_.end()) found = lanes_.try_emplace(std::string(lane)).first;
    found->second.push_back(item);
  }

  struct AnyLane {
    bool operator()(std::string_view /*lane*/) const { return true; }
  };

  /// The item whose turn is next, of the lanes that are `open`; null if there is none.
  template <class Open = AnyLane>
  Item* peek(const Open& open = {}) {
    const auto lane = next_lane(open);
    return lane == lanes_.end() ? nullptr : &lane->second.front();
  }

  /// Removes and returns what `peek` would.
  template <class Open = AnyLane>
  Item* pop(const Open& open = {}) {
    const auto lane = next_lane(open);
    if (lane == lanes_.end()) return nullptr;
    last_served_ = lane->first;
    Item* item = &lane->second.front();
    lane->second.pop_front();
    return item;
  }

  /// The lane of the item that `pop` last returned.
  const std::string& last_lane() const { return last_served_; }

 private:
  using Lanes = std::map<std::string, LinkedList<Item>, std::less<>>;

  template <class Open>
  typename Lanes::iterator next_lane(const Open& open) {
    auto lane = lanes_.upper_bound(last_served_);
    for (std::size_t left = lanes_.size(); left > 0; --left) {
      if (lane == lanes_.end()) lane = lanes_.begin();
      if (lane->second.empty()) {
        lane = lanes_.erase(lane);
      } else if (open(lane->first)) {
        return lane;
      } else {
        ++lane;
      }
    }
    return lanes_.end();
  }

  Lanes lanes_;
  std::string last_served_;
};

}  // namespace reactor
