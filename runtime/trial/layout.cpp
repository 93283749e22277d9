#include "trial/layout.hpp"

#include <algorithm>
#include <iterator>
#include <map>

namespace hone {
namespace {

constexpr const char* outside_label = "memory outside the arguments";

/// Cuts memory into views, from low addresses to high.
class ViewCutter {
 public:
  explicit ViewCutter(const Reachable& reachable) : ignored_(merged(reachable.ignored)) {
    for (const Anchor& anchor : reachable.anchors) {
      Anchor& known = anchors_.emplace(anchor.address, anchor).first->second;
      if (!anchor.element.empty() && !known.element.empty() && anchor.element != known.element) {
        // One address under two types: only equal bits are right for both.
        known.element = {{.count = 1, .size = 1}};
      } else if (known.element.empty()) {
        known = anchor;
      }
    }
  }

  void add_padding(std::uint64_t from, std::uint64_t to) { add_bytes(from, to, outside_label); }

  void add_extent(const Extent& extent) {
    auto anchor = anchors_.lower_bound(extent.address);
    const auto last = anchors_.lower_bound(extent.end());
    if (anchor == last) {
      add_typed(extent.address, extent.end(), {.label = "memory that the kernel reaches"});
    }
    // The first also speaks for what lies before it, as a pointer past a halo does.
    for (std::uint64_t from = extent.address; anchor != last; ++anchor) {
      const std::uint64_t to = std::next(anchor) == last ? extent.end() : std::next(anchor)->first;
      add_typed(from, to, anchor->second);
      from = to;
    }
  }

  std::vector<View> take() { return std::move(views_); }

 private:
  void add_bytes(std::uint64_t from, std::uint64_t to, const std::string& label,
                 Use use = Use::any) {
    if (from < to) {
      views_.push_back({.extent = {from, to - from}, .label = label, .use = use});
    }
  }

  void add_typed(std::uint64_t from, std::uint64_t to, const Anchor& anchor) {
    for (const Extent& scratch : ignored_) {
      const std::uint64_t start = std::max(from, scratch.address);
      const std::uint64_t end = std::min(to, scratch.end());
      if (start < end) {
        add_elements(from, start, anchor);
        views_.push_back({.extent = {start, end - start}, .ignored = true, .label = anchor.label});
        from = end;
      }
    }
    add_elements(from, to, anchor);
  }

  void add_elements(std::uint64_t from, std::uint64_t to, const Anchor& anchor) {
    // Pointers may cut an array of float4 anywhere, and its pieces are floats all the same.
    std::vector<Run> element = anchor.element;
    if (element.size() == 1) {
      element.front().count = 1;
    }
    const std::uint64_t stride = size_of(element);
    const std::uint64_t start =
        stride == 0 ? to : from + (anchor.address % stride + stride - from % stride) % stride;
    if (start >= to || to - start < stride) {
      add_bytes(from, to, anchor.label, anchor.use);
      return;
    }
    const std::uint64_t end = to - (to - start) % stride;
    add_bytes(from, start, anchor.label);
    if (!views_.empty() && views_.back().extent.end() == start &&
        views_.back().element == element && views_.back().label == anchor.label) {
      views_.back().extent.bytes += end - start;
    } else {
      views_.push_back({{start, end - start}, std::move(element), false, anchor.label, anchor.use});
    }
    add_bytes(end, to, anchor.label);
  }

  std::vector<Extent> ignored_;
  std::map<std::uint64_t, Anchor> anchors_;
  std::vector<View> views_;
};

/// Each of `parts`, which lie within the pages, becomes an extent of its own.
std::vector<Extent> cut_at(const std::vector<Extent>& pages, const std::vector<Extent>& parts) {
  std::vector<Extent> pieces;
  auto part = parts.begin();
  for (const Extent& whole : pages) {
    std::uint64_t from = whole.address;
    for (; part != parts.end() && whole.holds(part->address); from = part++->end()) {
      pieces.insert(pieces.end(), {{from, part->address - from}, *part});
    }
    pieces.push_back({from, whole.end() - from});
  }
  return merged(std::move(pieces));
}

}  // namespace

std::uint64_t Layout::bytes() const {
  std::uint64_t total = 0;
  for (const Extent& segment : segments) {
    total += segment.bytes;
  }
  return total;
}

std::uint64_t Layout::offset_of(std::uint64_t address) const {
  std::uint64_t offset = 0;
  for (const Extent& segment : segments) {
    if (segment.holds(address)) {
      return offset + (address - segment.address);
    }
    offset += segment.bytes;
  }
  return offset;
}

std::uint64_t size_of(const std::vector<Run>& element) {
  return element.empty() ? 0 : element.back().offset + element.back().count * element.back().size;
}

std::vector<Extent> merged(std::vector<Extent> extents) {
  std::erase_if(extents, [](const Extent& extent) { return extent.bytes == 0; });
  std::ranges::sort(extents, {}, &Extent::address);
  std::vector<Extent> result;
  for (const Extent& extent : extents) {
    if (!result.empty() && extent.address < result.back().end()) {
      result.back().bytes = std::max(result.back().end(), extent.end()) - result.back().address;
    } else {
      result.push_back(extent);
    }
  }
  return result;
}

std::vector<Extent> whole_pages(const std::vector<Extent>& sorted, std::uint64_t page_size) {
  std::vector<Extent> pages;
  for (const Extent& extent : sorted) {
    const std::uint64_t start = extent.address / page_size * page_size;
    const std::uint64_t end = (extent.end() + page_size - 1) / page_size * page_size;
    if (!pages.empty() && start <= pages.back().end()) {
      pages.back().bytes = end - pages.back().address;
    } else {
      pages.push_back({start, end - start});
    }
  }
  return pages;
}

void drop_padding(Layout& layout) {
  std::erase_if(layout.views, [](const View& view) { return view.label == outside_label; });
}

Layout lay_out(const Reachable& reachable, std::uint64_t page_size) {
  std::vector<Extent> extents = reachable.extents;
  std::ranges::transform(reachable.arrays, std::back_inserter(extents), &ArrayCopy::packed);
  extents = merged(std::move(extents));
  Layout layout{.pinned = whole_pages(merged(reachable.pinned), page_size),
                .textures = reachable.textures};
  layout.segments = cut_at(whole_pages(extents, page_size), layout.pinned);
  ViewCutter cutter(reachable);
  auto extent = extents.begin();
  for (const Extent& segment : layout.segments) {
    std::uint64_t covered = segment.address;
    for (; extent != extents.end() && segment.holds(extent->address); ++extent) {
      cutter.add_padding(covered, extent->address);
      cutter.add_extent(*extent);
      covered = extent->end();
    }
    cutter.add_padding(covered, segment.end());
  }
  layout.views = cutter.take();
  return layout;
}

}  // namespace hone
