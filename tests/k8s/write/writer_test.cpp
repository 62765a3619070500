#include "k8s/write/writer.hpp"

#include <deque>

#include <gtest/gtest.h>

#include "k8s/client/client.hpp"
#include "reactor/signal.hpp"

namespace k8s {
namespace {

using namespace std::chrono_literals;

/// An object whose write names it and its newest value.
struct Writable final : Writer::Source {
  Writable(Writer& writer, std::string its_name)
      : name(std::move(its_name)), ns(name.substr(0, 1)), slot(writer, *this, ns) {}

  std::optional<Request> next_write() override { return Request{.target = name + value}; }
  void written(const Reply& reply) override {
    stored = reply.ok();
    if (again) slot.request(*again);
  }

  std::string name;
  std::string ns;
  std::string value;
  bool stored = false;
  /// If set, it changes again after every write.
  std::optional<Writer::Priority> again;
  Writer::Slot slot;
};

/// A writer with one write in flight, and a server that takes 10 ms over each.
struct WriterTest : testing::Test, Client {
  using enum Writer::Priority;

  void TearDown() override { writer.stop(); }

  reactor::Task<Reply> send(Request request) override {
    sent += request.target + " ";
    ++requests;
    co_await sleep_for(loop, 10ms);
    co_return request.target.starts_with(failing) ? failure : Reply{.code = 200};
  }

  /// The first letter of a name is its namespace.
  Writable& want(std::string name, Writer::Priority priority = State) {
    Writable& object = objects.emplace_back(writer, std::move(name));
    object.slot.request(priority);
    return object;
  }

  reactor::Loop loop{reactor::Loop::Simulated{}};
  bool leading = true;
  Writer writer{loop, *this, {.concurrency = 1, .may_write = [this] { return leading; }}};
  std::deque<Writable> objects;
  std::string failing = "none";
  Reply failure{.code = 500};
  std::string sent;
  int requests = 0;
};

TEST_F(WriterTest, StatesGoBeforeDetailsAndNamespacesTakeTurns) {
  want("a1", Message);
  want("a2", Message).slot.request(State);
  for (const char* name : {"a3", "a4", "b1", "b2", "c1"}) want(name);
  loop.advance(1s);
  EXPECT_EQ(sent, "a2 b1 c1 a3 b2 a4 a1 ");
}

TEST_F(WriterTest, TheFirstChangeGoesAtOnceAndOnlyTheNewestAfterThePause) {
  Writable& object = want("a");
  for (const char* value : {"1", "2", "3"}) {
    loop.advance(4ms);
    object.value = value;
    object.slot.request(State);
  }
  loop.advance(97ms);
  EXPECT_EQ(sent, "a ");
  loop.advance(1s);
  EXPECT_EQ(sent, "a a3 ");
}

TEST_F(WriterTest, RetriesTrickleInAnOutageAndAllLandAfterIt) {
  failing = "";
  for (int i = 0; i < 100; ++i) want("a" + std::to_string(i));
  loop.advance(60s);
  EXPECT_GE(requests, 100 + 25);
  EXPECT_LE(requests, 100 + 60);
  failing = "none";
  loop.advance(5s);
  EXPECT_TRUE(std::ranges::all_of(objects, &Writable::stored));
}

TEST_F(WriterTest, OneThatKeepsFailingDelaysNoOther) {
  failing = "a";
  want("a");
  loop.advance(30s);
  const Writable& other = want("b", Message);
  loop.advance(20ms);
  EXPECT_TRUE(other.stored);
}

TEST_F(WriterTest, AFailedChangeOfStateGoesBeforeAnyMessageOnceItsBackoffIsOver) {
  for (int i = 0; i < 100; ++i) want("b" + std::to_string(i), Message).again = Message;
  failing = "a";
  const Writable& closing = want("a");
  loop.advance(15ms);
  failing = "none";
  // The debounce, at most 100 ms of backoff, the write in flight, and its own.
  loop.advance(220ms);
  EXPECT_TRUE(closing.stored);
}

TEST_F(WriterTest, EndlessChangesOfStateStarveNeitherARetryNorAMessage) {
  for (int i = 0; i < 100; ++i) want("b" + std::to_string(i)).again = State;
  failing = "a";
  const Writable& retried = want("a");
  const Writable& message = want("c", Message);
  loop.advance(15ms);
  failing = "none";
  loop.advance(300ms);
  EXPECT_TRUE(retried.stored);
  EXPECT_FALSE(message.stored);
  loop.advance(10s);
  EXPECT_TRUE(message.stored);
}

TEST_F(WriterTest, RetriesThatNeverSucceedStarveNoMessage) {
  failing = "a";
  for (int i = 0; i < 1000; ++i) want("a" + std::to_string(i));
  loop.advance(30s);
  for (int i = 0; i < 10; ++i) want("b" + std::to_string(i), Message);
  loop.advance(1s);
  EXPECT_EQ(std::ranges::count_if(objects, &Writable::stored), 10);
}

TEST_F(WriterTest, TooManyRequestsPausesEveryWriteForAsLongAsAsked) {
  failing = "a";
  failure = {.code = 429, .retry_after = 2s};
  want("a");
  want("b");
  loop.advance(2s);
  EXPECT_EQ(sent, "a ");
  loop.advance(40ms);
  EXPECT_EQ(sent, "a b a ");
}

TEST_F(WriterTest, AStandbyWritesOnlyOnceItLeadsAndNothingForWhatIsGone) {
  leading = false;
  for (const char* name : {"a1", "a2", "a3"}) want(name);
  loop.advance(1s);
  EXPECT_EQ(sent, "");
  leading = true;
  writer.resume();
  loop.advance(5ms);
  objects.pop_front();
  objects.pop_front();
  loop.advance(1s);
  EXPECT_EQ(sent, "a1 a3 ");
}

}  // namespace
}  // namespace k8s
