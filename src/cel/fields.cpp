#include "cel/fields.hpp"

#include <algorithm>
#include <set>

#include "k8s/api/pointer.hpp"

namespace cel {
namespace {

/// A part of the object that a value may be, or may hold. Optionals are seen through.
struct Source {
  std::string pointer;
  /// How many lists of the expression's own making are around it, as `filter` makes one.
  std::size_t lists = 0;
};

using Sources = std::vector<Source>;

/// Alternatives can double with each step. Past this many, they are all kept whole.
constexpr std::size_t max_sources = 4;

/// Runs the expression on sources in place of values.
class FieldFinder {
 public:
  k8s::Fields find(const Node& root) {
    keep_whole(visit(root));
    k8s::Fields fields;
    for (const auto* pointers : {&whole_, &reached_}) {
      for (const std::string& pointer : *pointers) {
        if (is_inside_whole(pointer)) continue;
        if (pointers == &whole_) {
          fields.push_back(pointer);
        } else if (!whole_.contains(pointer) && !has_member(pointer)) {
          fields.push_back(pointer + "/~?");
        }
      }
    }
    std::ranges::sort(fields);
    return fields;
  }

 private:
  bool is_inside_whole(const std::string& pointer) const {
    for (std::size_t at = pointer.find('/'); at != pointer.npos; at = pointer.find('/', at + 1)) {
      if (whole_.contains(pointer.substr(0, at))) return true;
    }
    return false;
  }

  bool has_member(const std::string& pointer) const {
    const auto next = reached_.lower_bound(pointer + "/");
    return next != reached_.end() && next->starts_with(pointer + "/");
  }

  void keep_whole(const Sources& sources) {
    for (const Source& source : sources) whole_.insert(source.pointer);
  }

  /// Goes one step down from `source`. Its presence is kept even if nothing more is read.
  void descend(const Source& source, std::string pointer, Sources& out) {
    if (pointer.size() > k8s::max_pointer_bytes ||
        std::ranges::count(pointer, '/') > std::ptrdiff_t{k8s::max_pointer_tokens}) {
      whole_.insert(source.pointer);
      return;
    }
    reached_.insert(pointer);
    out.push_back({std::move(pointer)});
  }

  Sources members(const Sources& sources, std::string_view key) {
    Sources out;
    for (const Source& source : sources) {
      if (source.lists == 0) descend(source, member_pointer(source.pointer, key), out);
    }
    return out;
  }

  /// The elements, on the understanding that a map in a list's place gives nothing.
  Sources elements(const Sources& sources) {
    Sources out;
    for (const Source& source : sources) {
      if (source.lists > 0) {
        out.push_back({source.pointer, source.lists - 1});
      } else {
        descend(source, source.pointer + "/~*", out);
      }
    }
    return out;
  }

  /// For a use that sees a map's keys or a string's length, though not into a list's elements.
  Sources keep_unless_listed(Sources sources) {
    for (const Source& source : sources) {
      if (source.lists == 0) whole_.insert(source.pointer);
    }
    std::erase_if(sources, [](const Source& source) { return source.lists == 0; });
    return sources;
  }

  Sources either(Sources one, const Sources& other) {
    one.insert(one.end(), other.begin(), other.end());
    if (one.size() <= max_sources) return one;
    keep_whole(one);
    return {};
  }

  Sources visit_with(Sources variable, const Node& body) {
    scopes_.push_back(std::move(variable));
    Sources result = visit(body);
    scopes_.pop_back();
    return result;
  }

  Sources visit(const Node& node) {
    switch (node.op) {
      case Op::Self:
        return {Source{}};
      case Op::Variable:
        return members({Source{}}, node.text);
      case Op::Local:
        return scopes_[scopes_.size() - 1 - node.depth];
      case Op::Index:
        return visit_index(node);
      case Op::Has:
        visit_index(node);
        return {};
      case Op::HasValue:
        visit(node.args[0]);
        return {};
      case Op::GetValue:
        return visit(node.args[0]);
      case Op::OrOptional:
      case Op::OrValue:
        return either(visit(node.args[0]), visit(node.args[1]));
      case Op::Conditional:
        keep_whole(visit(node.args[0]));
        return either(visit(node.args[1]), visit(node.args[2]));
      case Op::OptMap:
      case Op::OptFlatMap:
        return visit_with(visit(node.args[0]), node.args[1]);
      default:
        return node.is_comprehension() ? visit_comprehension(node) : visit_call(node);
    }
  }

  Sources visit_index(const Node& node) {
    const Sources operand = visit(node.args[0]);
    const Node& key = node.args[1];
    if (key.is_string()) return members(operand, key.text);
    if (key.op == Op::Constant) return elements(operand);
    keep_whole(visit(key));
    return elements(keep_unless_listed(operand));
  }

  Sources visit_comprehension(const Node& node) {
    const Sources range = visit(node.args[0]);
    const Sources items = elements(node.indexes_variable ? range : keep_unless_listed(range));
    const bool transforms = node.op == Op::Transform;
    if (!transforms || node.args.size() == 3) keep_whole(visit_with(items, node.args[1]));
    if (!transforms && node.op != Op::Filter) return {};
    Sources result = transforms ? visit_with(items, node.args.back()) : items;
    for (Source& source : result) ++source.lists;
    return result;
  }

  /// Also literals and logic: whatever is not known to read less reads its arguments whole.
  Sources visit_call(const Node& node) {
    if (node.calls("size") && node.args.size() == 1) {
      keep_unless_listed(visit(node.args[0]));
      return {};
    }
    if (node.calls("in") && node.args[0].is_string()) {
      const Sources collection = visit(node.args[1]);
      members(collection, node.args[0].text);
      keep_whole(elements(collection));
      return {};
    }
    for (const Node& arg : node.args) keep_whole(visit(arg));
    if (!node.calls("condition")) return {};
    const Sources entry = elements(members(members({Source{}}, "status"), "conditions"));
    for (const std::string_view key : {"type", "status", "observedGeneration"}) {
      keep_whole(members(entry, key));
    }
    return entry;
  }

  std::vector<Sources> scopes_;
  std::set<std::string> whole_;
  std::set<std::string> reached_;
};

}  // namespace

k8s::Fields fields_read(const Node& root) { return FieldFinder().find(root); }

std::string member_pointer(std::string pointer, std::string_view key) {
  pointer += '/';
  for (const char byte : key) {
    pointer += byte == '/' ? "~1" : byte == '~' ? "~0" : std::string(1, byte);
  }
  return pointer;
}

}  // namespace cel
