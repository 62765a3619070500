#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <memory_resource>
#include <string>

#include "cel/limits.hpp"
#include "cel/value.hpp"

namespace cel {

/// Thrown when the budget is spent. It is no error value, because `||` would absorb that and go on.
struct OverBudget {};

/// What one evaluation has: the object, a budget, and memory for the values that it makes. Memory
/// is charged for, so the budget bounds it too.
class Context {
 public:
  Context(const boost::json::value& self, Budget& budget) : self_(self), budget_(budget) {}

  const boost::json::value& self() const { return self_; }

  /// Call it before the work, so that work which is too dear never starts.
  void charge(std::size_t cost) {
    budget_.left -= static_cast<std::int64_t>(cost);
    if (budget_.left < 0) throw OverBudget{};
  }

  /// For one pass over so many bytes.
  void charge_bytes(std::size_t bytes) { charge(bytes / 8); }

  std::span<Value> allocate(std::size_t count) {
    charge(count);
    Value* values = std::pmr::polymorphic_allocator<Value>(&arena_).allocate(count);
    std::uninitialized_default_construct_n(values, count);
    return {values, count};
  }

  /// A copy of `text` that lasts as long as the evaluation.
  Value keep(std::string_view text, Type type = Type::String) {
    charge(2 + text.size() / 8);
    char* copy = static_cast<char*>(arena_.allocate(text.size() + 1, 1));
    *std::ranges::copy(text, copy).out = '\0';
    return Value::of_text({copy, text.size()}, type);
  }

  Value error(const std::string& cause) { return Value::error(keep(cause).text().data()); }

  /// An optional that holds `value`.
  Value some(Value value) { return Value::of_optional(&(allocate(1)[0] = value)); }

 private:
  const boost::json::value& self_;
  Budget& budget_;
  std::array<std::byte, 1024> first_block_;
  std::pmr::monotonic_buffer_resource arena_{first_block_.data(), first_block_.size()};
};

}  // namespace cel
