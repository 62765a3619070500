#pragma once

#include <memory>
#include <optional>
#include <string>

#include "k8s/write/event_recorder.hpp"
#include "promotion/run/controller.hpp"
#include "promotion/run/lookout.hpp"
#include "reactor/signal.hpp"

namespace promotion {

/// One PromotionGate's coroutine: it sleeps until an object changes or a deadline passes, plans,
/// and carries out one action at a time.
class Runner final : k8s::StatusWriter::Source {
 public:
  /// `catalog` must last until the runner is retired.
  Runner(Controller& controller, const Catalog& catalog, std::string ns, std::string name);

  /// Ends once the runner is retired.
  static reactor::Task<> run(std::unique_ptr<Runner> self);

  void wake() { wake_.notify(); }

  /// Stops all watching and writing at once.
  void retire();

 private:
  /// A lookout, and what it was set up for.
  struct Post {
    std::string purpose;
    std::unique_ptr<Lookout> lookout;
  };

  /// A request in flight.
  struct Sent {
    enum class Kind { Status, Create, Delete, Confirm };

    Kind kind;
    const k8s::Resource* resource;
    k8s::Identity id;
    /// To be reported if it succeeds.
    std::optional<k8s::Event> event;
    std::uint64_t* total = nullptr;
  };

  std::optional<reactor::http::Request> next_write() override;
  void written(const k8s::Reply& reply) override;

  /// Plans, and sets the next deadline.
  std::optional<Action> decide();
  reactor::Task<> perform(Passage passage, Chore chore);

  // In sightings.cpp.
  void observe(const Gate& gate, Situation& situation);
  void observe_step(const Passage* passage, Situation& situation);
  Sighting look(Post& post, std::string purpose, const std::function<Lookout::Brief()>& brief);
  Lookout::Brief health_brief(const Gate& gate, const Passage* entry) const;

  // In sending.cpp.
  reactor::http::Request send(const WriteGate& write);
  reactor::http::Request send(const WriteBundle& write);
  reactor::http::Request send(const WritePassage& write);
  reactor::http::Request send(const CreatePassage& create);
  reactor::http::Request send(const DeletePassage& removal);
  reactor::http::Request send(const ConfirmAbsent& question);
  void announce(std::string_view reason, std::string note, bool warning);

  reactor::Loop& loop() const { return controller_.services_.loop; }
  const targets::Policy& policy() const { return controller_.options_.policy; }

  Controller& controller_;
  const Catalog& catalog_;
  std::string ns_;
  std::string name_;
  Lookout::Surroundings surroundings_;
  Post requirements_;
  Post health_;
  Post verification_;
  Post step_;
  /// Of the Passage with the uid `recipe_for_`.
  std::unique_ptr<Recipe> recipe_;
  std::string recipe_for_;

  std::unique_ptr<Effort> effort_;
  unsigned failures_ = 0;
  reactor::Instant rest_until_;
  bool busy_ = false;
  /// The name that the server last said is gone, and the one that a stream has yet to bring.
  std::string absent_;
  std::string expected_;
  reactor::Instant expect_until_;
  std::unique_ptr<Sent> sent_;
  bool just_collected_ = false;
  int last_failure_ = -1;

  reactor::Signal wake_;
  reactor::Alarm deadline_;
  /// Absent once retired.
  std::optional<k8s::StatusWriter::Slot> slot_;
};

}  // namespace promotion
