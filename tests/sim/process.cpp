#include "process.hpp"

#include "gates/run/controller.hpp"
#include "k8s/client/connect.hpp"
#include "k8s/write/event_recorder.hpp"
#include "pods/releaser.hpp"
#include "promotion/run/controller.hpp"

namespace sim {

struct Process::Parts {
  Parts(reactor::Loop& loop, std::unique_ptr<k8s::Client> api, Options options)
      : client(std::move(api)),
        cache(loop, *client),
        writer(loop, *client,
               {.concurrency = options.concurrent_writes, .may_write = [this] { return leading; }}),
        events(loop, *client, writer, "sim"),
        services{loop, cache, writer, events},
        gates(services, {}) {
    if (options.pods) pods.emplace(services, gates);
    if (options.promotion) promotion.emplace(services, *client, gates::Controller::Options());
  }

  bool leading = true;
  std::unique_ptr<k8s::Client> client;
  k8s::Cache cache;
  k8s::Writer writer;
  k8s::EventRecorder events;
  gates::Controller::Services services;
  gates::Controller gates;
  std::optional<pods::Releaser> pods;
  std::optional<promotion::Controller> promotion;
};

Process::Process(reactor::Loop& loop, Network& network, Witness& witness, Options options)
    : parts_(std::make_unique<Parts>(
          loop, witness.overhear(k8s::connect(loop, network.transport())), options)) {}

Process::~Process() {
  parts_->writer.stop();
  parts_->events.stop();
  parts_->cache.stop();
  parts_->pods.reset();
  if (parts_->promotion) parts_->promotion->stop();
  parts_->gates.stop();
}

void Process::lead(bool leading) {
  parts_->leading = leading;
  if (leading) parts_->writer.resume();
}

std::vector<k8s::Cache::KindStats> Process::streams() const { return parts_->cache.stats(); }

std::size_t Process::backlog() const {
  return parts_->writer.queued() + parts_->writer.in_flight() + parts_->events.queued();
}

}  // namespace sim
