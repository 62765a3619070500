#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "k8s/api/selector.hpp"
#include "k8s/cache/object.hpp"

namespace k8s {

/// A hash under which objects and the selections that may cover them meet. A collision costs one
/// needless comparison.
using Anchor = std::size_t;

/// A way to anchor objects: by a label's presence or value, in each namespace or across them.
/// With no key, every object has an anchor.
struct AnchorShape {
  std::string key;
  bool by_value = false;
  bool by_namespace = false;

  Anchor anchor(std::string_view ns, std::string_view value) const;
};

/// Finds objects by label. Only the shapes that some selection uses take any memory.
class LabelIndex {
 public:
  /// Counts a use of the shape. If it is new, the caller must `clear` and insert every object.
  bool retain(const AnchorShape& shape);

  /// Ends a use of the shape. Its entries linger until the next `clear`.
  void release(const AnchorShape& shape);

  /// Whether every object is filed by this shape.
  bool has(const AnchorShape& shape) const;

  /// Drops every entry and every unused shape.
  void clear();

  void insert(const Object& object);
  void erase(const Object& object);

  /// Appends the object's anchors, one for each shape that fits it.
  void anchors_of(const Object& object, std::vector<Anchor>& out) const;

  void each_object(Anchor anchor, const std::function<void(const Object&)>& visit) const;

 private:
  static constexpr int absent = -1;
  /// The uses of a key's four shapes.
  using Uses = std::array<int, 4>;

  int& uses_of(const AnchorShape& shape);

  std::map<std::string, Uses, std::less<>> shapes_;
  std::set<std::pair<Anchor, const Object*>> entries_;
};

}  // namespace k8s
