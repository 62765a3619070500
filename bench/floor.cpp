// The least that any operator must do: see an event, and write a ready-made status. It follows the
// first target of each gate in one namespace, a ConfigMap or a Gate. It does not evaluate, debounce
// or record Events, and it exits at the first surprise.

#include <cstdio>
#include <cstdlib>
#include <deque>
#include <unordered_map>

#include <fmt/core.h>

#include "k8s/api/json.hpp"
#include "k8s/api/resource.hpp"
#include "k8s/cache/list.hpp"
#include "k8s/cache/projection.hpp"
#include "k8s/client/connect.hpp"
#include "reactor/signal.hpp"
#include "reactor/task_group.hpp"

namespace {

const k8s::Resource gates{{"gate.sh/v1alpha1", "Gate"}, "gates", true};
const k8s::Resource config_maps{{"v1", "ConfigMap"}, "configmaps", true};

struct Settings {
  std::string ns;
  bool put;
  std::size_t concurrency;
  /// The two statuses, as JSON.
  std::string opened;
  std::string closed;
};

[[noreturn]] void die(std::string_view cause) {
  fmt::print(stderr, "gate-bench-floor: {}\n", cause);
  std::exit(1);
}

class Floor {
 public:
  Floor(reactor::Loop& loop, k8s::Client& client, Settings settings)
      : loop_(loop), client_(client), settings_(std::move(settings)), tasks_(loop) {
    tasks_.spawn(follow(gates));
    tasks_.spawn(follow(config_maps));
    for (std::size_t i = 0; i < settings_.concurrency; ++i) tasks_.spawn(work());
  }

 private:
  struct Node {
    std::string name;
    std::string version;
    /// The version that the last write replaced.
    std::string replaced;
    /// `Opened`, `Closed`, or empty.
    std::string state;
    bool ready = false;
    bool exists = false;
    bool busy = false;
    const Node* target = nullptr;
    std::vector<Node*> dependants;

    std::string_view wanted() const { return target->ready ? "Opened" : "Closed"; }
    bool is_wrong() const { return exists && state != wanted() && version != replaced; }
  };

  reactor::Task<> follow(const k8s::Resource& resource) {
    // The API server ends a watch that falls behind, as one may during a first start.
    for (std::string version;;) {
      if (version.empty()) version = co_await list(resource);
      co_await watch(resource, version);
    }
  }

  reactor::Task<std::string> list(const k8s::Resource& resource) {
    k8s::ListOptions options{.path = resource.path(settings_.ns)};
    k8s::TextSink on_item = [&](std::string_view item) { return take(resource, item, true); };
    const k8s::Listed listed = co_await k8s::list(client_, options, on_item);
    if (!listed.reply.ok()) die(listed.reply.message);
    if (++lists_ >= 2) {
      for (auto& [key, node] : nodes_) consider(node);
    }
    co_return listed.resource_version;
  }

  /// Clears `version` if the server no longer has it.
  reactor::Task<> watch(const k8s::Resource& resource, std::string& version) {
    k8s::LineFramer framer([&](std::string_view line) {
      const auto event = k8s::read_event(line);
      if (event && event->type == "ERROR" && line.find(R"("code":410)") != line.npos) {
        version.clear();
        return false;
      }
      if (!event || event->type == "ERROR" ||
          !take(resource, event->object, event->type != "DELETED")) {
        die(fmt::format("unexpected event: {}", line));
      }
      version = seen_.id.resource_version;
      return true;
    });
    k8s::Request request{
        .target = k8s::with_query(
            resource.path(settings_.ns),
            {{"watch", "true"}, {"resourceVersion", version}, {"timeoutSeconds", "86400"}}),
        .timeout = std::chrono::hours(24),
        .sink = [&](std::string_view bytes) { return framer.feed(bytes); }};
    const k8s::Reply reply = co_await client_.send(std::move(request));
    if (!reply.ok()) die("the watch failed: " + reply.message);
  }

  bool take(const k8s::Resource& resource, std::string_view text, bool exists) {
    static const k8s::Projection projection({"/data/ready", "/spec/targets", "/status/state"});
    if (!projection.read(text, seen_)) return false;
    const auto object = k8s::parse_projected(seen_.fields, seen_.id.ns, seen_.id.name).value();
    Node& node = nodes_[resource.kind.name + "/" + seen_.id.name];
    node.name = seen_.id.name;
    node.version = seen_.id.resource_version;
    node.exists = exists;
    node.state = k8s::string_at(object, {"status", "state"});
    node.ready =
        exists && (node.state == "Opened" || k8s::string_at(object, {"data", "ready"}) == "true");
    if (&resource == &gates && node.target == nullptr) {
      const auto& selector = k8s::array_at(object, {"spec", "targets"}).at(0).at("selector");
      Node& target = nodes_[fmt::format("{}/{}", k8s::string_at(selector, {"kind"}),
                                        k8s::string_at(selector, {"name"}))];
      target.dependants.push_back(&node);
      node.target = &target;
    }
    consider(node);
    for (Node* dependant : node.dependants) consider(*dependant);
    return true;
  }

  void consider(Node& node) {
    if (lists_ < 2 || node.target == nullptr || node.busy || !node.is_wrong()) return;
    node.busy = true;
    queue_.push_back(&node);
    if (idle_.empty()) return;
    idle_.back()->notify();
    idle_.pop_back();
  }

  reactor::Task<> work() {
    reactor::Signal wake(loop_);
    for (;;) {
      while (queue_.empty()) {
        idle_.push_back(&wake);
        co_await wake.wait();
      }
      Node& node = *queue_.front();
      queue_.pop_front();
      node.replaced = node.version;
      const k8s::Reply reply = co_await client_.send(write(node));
      if (reply.code == 429) node.replaced.clear();
      if (!reply.ok() && reply.code != 404 && reply.code != 409 && reply.code != 429) {
        die(reply.message);
      }
      node.busy = false;
      consider(node);
    }
  }

  k8s::Request write(const Node& node) const {
    const std::string& status = node.target->ready ? settings_.opened : settings_.closed;
    k8s::Request request{.target = gates.path(settings_.ns, node.name) + "/status"};
    if (settings_.put) {
      request.method = "PUT";
      request.headers = {{"Content-Type", "application/json"}};
      request.body = fmt::format(R"({{"apiVersion":"gate.sh/v1alpha1","kind":"Gate","metadata":)"
                                 R"({{"name":"{}","resourceVersion":"{}"}},"status":{}}})",
                                 node.name, node.version, status);
    } else {
      request.method = "PATCH";
      request.headers = {{"Content-Type", "application/json-patch+json"}};
      request.body =
          fmt::format(R"([{{"op":"replace","path":"/metadata/resourceVersion","value":"{}"}},)"
                      R"({{"op":"add","path":"/status","value":{}}}])",
                      node.version, status);
    }
    return request;
  }

  reactor::Loop& loop_;
  k8s::Client& client_;
  Settings settings_;
  std::unordered_map<std::string, Node> nodes_;
  std::deque<Node*> queue_;
  std::vector<reactor::Signal*> idle_;
  k8s::Projected seen_;
  int lists_ = 0;
  reactor::TaskGroup tasks_;
};

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() != 5) die("expected NAMESPACE patch|put CONCURRENCY OPENED_JSON CLOSED_JSON");
  const auto config = k8s::load_config({});
  if (!config) die(config.error().message);
  reactor::Loop loop;
  const auto client = k8s::connect(loop, *config, {.user_agent = "gate-floor"});
  if (!client) die(client.error().message);
  Floor floor(loop, **client,
              {words[0], words[1] == "put", std::stoul(words[2]), words[3], words[4]});
  loop.run_until([] { return false; });
}
