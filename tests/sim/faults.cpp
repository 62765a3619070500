#include "faults.hpp"

namespace sim {

using namespace std::chrono_literals;
using reactor::Duration;

enum class FaultInjector::Fault {
  CutWatches,
  ExpireWatch,
  Compact,
  BlackHole,
  Flakiness,
  Jitter,
  Lag,
  SlowLists,
  RestartServer,
  Restore,
  Revoke,
  RevokeWrites,
  BreakApi,
  RestartOperator,
  LoseLease,
  Busy,
  SecondOperator,
  Count,
};

FaultInjector::FaultInjector(World& world, Process::Options options)
    : world_(world), dice_(world.dice), network_(world.network), options_(options) {
  for (std::size_t count = 1 + dice_.below(5); count > 0; --count) {
    faults_.push_back(static_cast<Fault>(dice_.below(static_cast<std::size_t>(Fault::Count))));
  }
}

void FaultInjector::inject(Table& kind) {
  const Fault fault = faults_[dice_.below(faults_.size())];
  Network::Faults& lasting = network_.faults;
  const auto toggle = [](auto& set, const auto& item) {
    if (set.erase(item) == 0) set.insert(item);
  };
  world_.journal.note(fmt::format("fault {}", static_cast<int>(fault)), kind.resource.plural);
  switch (fault) {
    case Fault::CutWatches:
      return network_.cut_watches();
    case Fault::ExpireWatch:
      return network_.expire_watches(kind);
    case Fault::Compact:
      world_.database.compact();
      return network_.cut_watches(&kind);
    case Fault::BlackHole:
      return network_.black_hole();
    case Fault::Flakiness:
      lasting.flakiness = dice_.among<std::size_t>({0, 15, 40, 80});
      return;
    case Fault::Jitter:
      lasting.jitter = dice_.among<Duration>({0s, 200ms, 2s});
      return;
    case Fault::Lag:
      return lag(kind);
    case Fault::SlowLists:
      lasting.slow_lists[&kind] = dice_.among<Duration>({0s, 400ms, 3s});
      return;
    case Fault::RestartServer:
      return network_.restart_server(dice_.between(500ms, 5s));
    case Fault::Restore:
      return dice_.percent(30) ? restore() : back_up();
    case Fault::Revoke:
      toggle(lasting.forbidden, &kind);
      return network_.cut_watches(&kind);
    case Fault::RevokeWrites:
      return toggle(lasting.read_only,
                    options_.mirror ? &kind : dice_.among({&world_.gates, &world_.cluster_gates}));
    case Fault::BreakApi:
      toggle(lasting.broken, kind.resource.kind.api_version);
      return network_.cut_watches(&kind);
    default:
      return strike_operator(fault);
  }
}

void FaultInjector::strike_operator(Fault fault) {
  std::optional<Process>& place = fault == Fault::SecondOperator ? world_.rival : world_.process;
  if (fault == Fault::LoseLease) {
    if (place) place->lead(dice_.percent(50));
  } else if (fault == Fault::Busy) {
    if (place) place->set_busy(dice_.percent(80));
  } else if (!place || (fault == Fault::RestartOperator && dice_.percent(70))) {
    world_.start(place, options_);
  } else if (fault == Fault::RestartOperator || dice_.percent(30)) {
    place.reset();
  }
}

void FaultInjector::lag(const Table& kind) {
  const auto lag = dice_.among<Duration>({0s, 50ms, 50ms, 300ms, 1500ms, 3s, 30s});
  network_.faults.lag[&kind] = lag;
  world_.journal.note(fmt::format("lag of {} ms", lag / 1ms), kind.resource.plural);
}

void FaultInjector::back_up() { backups_.push_back(world_.database.revision()); }

void FaultInjector::restore() {
  backups_.resize(1 + dice_.below(backups_.size()));
  const Duration down = dice_.between(15s, 18s);
  network_.restore(backups_.back(), down);
  if (on_restore) on_restore();
  world_.loop.advance(down);
}

void FaultInjector::await_reconnection() {
  for (int waited = 0; waited < 85 && network_.has_stranded(); ++waited) world_.loop.advance(1s);
  if (network_.has_stranded())
    world_.journal.fail("Liveness", "a silent connection goes unnoticed");
}

void FaultInjector::heal() {
  world_.journal.note("faults end");
  network_.heal();
  if (dice_.percent(50)) world_.rival.reset();
  if (!world_.process) world_.start(world_.process, options_);
  world_.process->lead(true);
  world_.process->set_busy(false);
  if (world_.rival) world_.rival->set_busy(false);
  await_reconnection();
}

}  // namespace sim
