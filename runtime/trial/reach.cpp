#include "trial/reach.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <deque>
#include <map>
#include <set>

#include "cuda/handles.hpp"
#include "cuda/ranges.hpp"
#include "model/measurement.hpp"
#include "support/text.hpp"
#include "trial/textures.hpp"

namespace hone {
namespace {

// How much of a buffer is searched: one whose type has pointers, and one that may hide some.
constexpr std::uint64_t max_pointer_table = std::uint64_t{16} << 20;
constexpr std::uint64_t max_untyped_table = std::uint64_t{64} << 10;
// Each allocation costs launches in every check.
constexpr std::size_t max_extents = 4096;
constexpr std::size_t max_anchors_an_extent = 64;

bool may_hide_pointer(const Run& run) {
  return run.kind == TypeKind::unknown || run.kind == TypeKind::record ||
         (run.size == 8 && run.kind != TypeKind::floating);
}

std::vector<Run> runs_of(const detail::HostType& type) {
  if (type.kind == TypeKind::unknown || type.kind == TypeKind::record) {
    return {};
  }
  return {{.count = 1, .kind = type.kind, .size = type.size}};
}

class Finder {
 public:
  Finder(const Call& call, const cuda::Device& device) : call_(call), device_(device) {}

  Reachable run() && {
    if (call_.baseline.traits.uses_textures) {
      leave_out("the kernel uses textures or surfaces");
      note_guess("its textures can be copied");
    }
    // The extents that the caller states come first, so that no pool is taken whole for them.
    for (const detail::MemoryHint& hint : call_.shape.hints) {
      add_stated({hint.address, hint.bytes},
                 {hint.address, hint.ignored ? std::vector<Run>{} : runs_of(hint.element),
                  hint.ignored ? "a span in ignores()" : "a span in uses()"});
      if (hint.ignored) {
        found_.ignored.push_back({hint.address, hint.bytes});
        // To ignore the start of an array is not to say that the array ends there.
        std::erase(stated_, found_.ignored.back());
      }
    }
    for (const bool stated : {true, false}) {
      if (!stated) {
        add_passed_textures();
      }
      for (std::size_t i = 0; i < call_.arguments.size(); ++i) {
        if (call_.arguments[i].extent.has_value() == stated) {
          add_argument(i);
        }
      }
    }
    for (const GlobalValue& global : call_.globals) {
      const auto named = std::ranges::find(call_.signature.globals, global.name, &Named::name);
      const bool is_typed = named != call_.signature.globals.end();
      search(global.bytes, call_.signature.runs(is_typed ? named->type : unknown_type),
             global.name);
    }
    for (; !tables_.empty(); tables_.pop_front()) {
      search_table(tables_.front());
    }
    if (call_.baseline.traits.uses_textures && found_.textures.empty()) {
      throw Declined::inherently("the kernel uses textures, but its arguments lead to none");
    }
    return std::move(found_);
  }

 private:
  struct Table {
    Anchor anchor;
    Extent extent;
  };

  using Place = cuda::Place;

  [[nodiscard]] Place place_of(std::uint64_t address) const {
    return cuda::place_of(address, device_.handle);
  }

  /// A kernel that waits for the host in pinned memory would wait for ever on a copy.
  [[nodiscard]] bool can_copy(Place place) const {
    return place == Place::here || (place == Place::pinned && !call_.is_in_place &&
                                    !call_.baseline.traits.accesses.communicates);
  }

  void demand_copyable(std::uint64_t address, const std::string& label) const {
    const Place place = place_of(address);
    if (place == Place::pinned && !can_copy(place) && !call_.is_in_place) {
      throw Declined::inherently(label +
                                 " is pinned host memory, where the kernel may wait for the host");
    }
    constexpr std::array elsewhere{"does not point to GPU memory", "", "is pinned host memory",
                                   "is another GPU's memory"};
    if (!can_copy(place)) {
      throw Declined::inherently(cat(label, ' ', elsewhere.at(static_cast<int>(place)),
                                     ", so trials cannot have a copy of it"));
    }
  }

  void add_extent(const Extent& extent, Place place) {
    found_.extents.push_back(extent);
    if (place != Place::pinned) {
      return;
    }
    found_.pinned.push_back(extent);
    pinned_bytes_ += extent.bytes;
    if (pinned_bytes_ > call_.max_pinned_bytes) {
      throw Declined::lastingly(cat("the arguments lead to more than ",
                                    byte_count(call_.max_pinned_bytes), " of pinned host memory"));
    }
  }

  void add_stated(const Extent& extent, Anchor anchor) {
    if (extent.bytes == 0) {
      return;
    }
    demand_copyable(extent.address, anchor.label);
    const Place place = place_of(extent.address);
    if (extent.end() < extent.address || place_of(extent.end() - 1) != place) {
      throw Declined(cat(anchor.label, " runs past the end of its allocation"));
    }
    stated_.push_back(extent);
    add_extent(extent, place);
    add_anchor(std::move(anchor), extent);
  }

  void note_guess(const std::string& what) {
    if (!call_.may_wait) {
      throw Declined(what + " only on an idle stream", Declined::Until::idle_stream);
    }
    found_.has_guesses = true;
  }

  /// In a worker, a kernel that goes there faults. In place, each trial would change it for good.
  void leave_out(const std::string& why) const {
    if (call_.is_in_place) {
      throw Declined::lastingly(why + ", which trials without isolation could not put back");
    }
  }

  /// The extent around an address, which is then part of the snapshot.
  std::optional<Extent> claim(std::uint64_t address) {
    for (const Extent& extent : stated_) {
      if (extent.holds(address)) {
        return extent;
      }
    }
    if (const auto next = allocations_.upper_bound(address);
        next != allocations_.begin() && std::prev(next)->second.holds(address)) {
      return std::prev(next)->second;
    }
    const Place place = place_of(address);
    const auto allocation = can_copy(place) ? allocation_around(address, place) : std::nullopt;
    if (!allocation) {
      return std::nullopt;
    }
    if (allocations_.size() == max_extents) {
      throw Declined::inherently(
          cat("the arguments lead to more than ", max_extents, " allocations"));
    }
    const Extent extent = with_neighbours(*allocation, place);
    if (extent != *allocation) {
      note_guess("an array among adjacent mappings can be copied");
    }
    add_extent(extent, place);
    return allocations_[extent.address] = extent;
  }

  [[nodiscard]] static std::optional<Extent> allocation_around(std::uint64_t address, Place place) {
    CUdeviceptr base = 0;
    std::size_t size = 0;
    if (cuda::driver().address_range(&base, &size, address) != CUDA_SUCCESS &&
        place == Place::pinned) {
      const cuda::Range range = cuda::range_around(address);
      base = range.begin;
      size = range.end - range.begin;
    }
    return Extent{base, size}.holds(address) ? std::optional(Extent{base, size}) : std::nullopt;
  }

  /// An array in virtual memory may go on in the next mappings of its reservation.
  [[nodiscard]] Extent with_neighbours(Extent extent, Place place) const {
    const cuda::Range range = cuda::range_around(extent.address);
    const Extent reserved{range.begin, range.end - range.begin};
    const auto takes_in = [&](std::uint64_t address) {
      const auto next = reserved.holds(address) && place_of(address) == place
                            ? allocation_around(address, place)
                            : std::nullopt;
      if (next) {
        const std::uint64_t start = std::min(next->address, extent.address);
        extent = {start, std::max(next->end(), extent.end()) - start};
      }
      return next.has_value();
    };
    while (takes_in(extent.end()) || takes_in(extent.address - 1)) {
    }
    return extent;
  }

  void add_anchor(Anchor anchor, const Extent& extent) {
    const TypeKind kind = anchor.element.empty() ? TypeKind::unknown : anchor.element[0].kind;
    if (!seen_.emplace(anchor.address, size_of(anchor.element), kind).second) {
      return;
    }
    if (++anchors_in_[extent.address] > max_anchors_an_extent) {
      if (has_pointers(anchor.element)) {
        leave_out(anchor.label + " may lead to more memory");
      }
      return;
    }
    found_.anchors.push_back(anchor);
    tables_.push_back({std::move(anchor), extent});
  }

  /// Of the memory behind a pointer argument. The PTX does not tell one struct member from another.
  [[nodiscard]] Use use_of(std::size_t parameter, const std::vector<Run>& element) const {
    const Accesses& accesses = call_.baseline.traits.accesses;
    const std::uint64_t bit = parameter < 64 ? std::uint64_t{1} << parameter : 0;
    if ((accesses.updated & bit) != 0) {
      return element.size() == 1 ? Use::sum : Use::any;
    }
    return (accesses.written & ~accesses.read & bit) != 0 ? Use::output : Use::any;
  }

  [[nodiscard]] std::string label_of(std::size_t argument) const {
    const std::string& name = call_.signature.parameters[argument].name;
    return cat("argument ", argument + 1, name.empty() ? "" : " (" + name + ')');
  }

  void add_passed_textures() {
    for (const auto& [position, offset] : call_.baseline.traits.handles) {
      std::uint64_t handle = 0;
      if (const Bytes& bytes = call_.arguments.at(position).bytes;
          offset + sizeof handle <= bytes.size()) {
        std::memcpy(&handle, &bytes[offset], sizeof handle);
        add_textures(handle, false, label_of(position));
      }
    }
  }

  void add_argument(std::size_t index) {
    const PassedArgument& argument = call_.arguments[index];
    const Named& parameter = call_.signature.parameters[index];
    const Type& type = call_.signature.types[parameter.type];
    const std::string label = label_of(index);
    if (type.kind != TypeKind::pointer) {
      search(argument.bytes, call_.signature.runs(parameter.type), label);
      return;
    }
    Anchor anchor{0, call_.signature.runs(type.target), label};
    std::memcpy(&anchor.address, argument.bytes.data(), sizeof anchor.address);
    anchor.element = anchor.element.empty() ? runs_of(argument.element) : anchor.element;
    anchor.use = use_of(index, anchor.element);
    if (argument.extent) {
      add_stated({anchor.address, *argument.extent}, anchor);
    } else if (const auto extent = claim(anchor.address)) {
      add_anchor(anchor, *extent);
    } else if (anchor.address != 0 && !claim(anchor.address - 1)) {  // an end pointer is fine
      demand_copyable(anchor.address, label);
    }
  }

  void add_textures(std::uint64_t handle, bool is_guess, const std::string& label) {
    textures_.add(handle, is_guess, label, [&](const Anchor& anchor) {
      const auto extent = claim(anchor.address);
      if (extent) {
        add_anchor(anchor, *extent);
      }
      return extent.has_value();
    });
  }

  /// What leads nowhere is passed over: if the kernel does follow it, the baseline's trial fails.
  void follow(const std::uint8_t* word, const Run& run, const std::string& label) {
    std::uint64_t address = 0;
    std::memcpy(&address, word, sizeof address);
    if (call_.baseline.traits.has_other_handles && run.kind != TypeKind::pointer) {
      add_textures(address, true, label);
    }
    if (address >> 32U == 0 || address >> 57U != 0) {
      return;
    }
    const auto extent = claim(address);
    if (!extent) {
      if (call_.is_in_place &&
          (run.kind == TypeKind::pointer ? !claim(address - 1)
                                         : place_of(address) != Place::nowhere)) {
        leave_out(label + " leads to memory that is not this GPU's");
      }
      return;
    }
    if (run.kind != TypeKind::pointer) {
      note_guess("what may be a pointer in " + label + " can be followed");
    }
    if (call_.is_in_place || anchors_in_[extent->address] < max_anchors_an_extent) {
      const bool is_indirect = label.starts_with("memory reached");
      add_anchor({address, call_.signature.runs(run.target),
                  is_indirect ? label : "memory reached through " + label},
                 *extent);
    }
  }

  void search(const Bytes& bytes, std::vector<Run> element, const std::string& label) {
    if (element.empty()) {
      element = {{.count = 8, .size = 1}};
    }
    for (std::uint64_t base = 0; base < bytes.size(); base += size_of(element)) {
      for (const Run& run : element) {
        const std::uint64_t end = std::min(base + run.offset + run.count * run.size, bytes.size());
        for (std::uint64_t at = (base + run.offset + 7) / 8 * 8;
             may_hide_pointer(run) && at + 8 <= end; at += 8) {
          follow(&bytes[at], run, label);
        }
      }
    }
  }

  void search_table(const Table& table) {
    const auto& [address, element, label, use] = table.anchor;
    const std::uint64_t size = table.extent.end() - address;
    if (has_pointers(element) ||
        (size <= max_untyped_table &&
         (element.empty() || std::ranges::any_of(element, may_hide_pointer)))) {
      note_guess(label + " can be searched for pointers");
      if (size > max_pointer_table) {
        leave_out(label + " may lead to more memory");
      }
      Bytes bytes(std::min(size, max_pointer_table));
      cuda::download(bytes.data(), address, bytes.size(), call_.shape.stream);
      search(bytes, element, label);
    }
  }

  const Call& call_;
  const cuda::Device& device_;
  Reachable found_;
  TextureFinder textures_{found_, device_.handle};
  std::uint64_t pinned_bytes_ = 0;
  std::vector<Extent> stated_;
  std::map<std::uint64_t, Extent> allocations_;
  std::set<std::tuple<std::uint64_t, std::uint64_t, TypeKind>> seen_;
  std::map<std::uint64_t, std::size_t> anchors_in_;
  std::deque<Table> tables_;
};

}  // namespace

Reachable find_reachable(const Call& call, const cuda::Device& device) {
  return Finder(call, device).run();
}

}  // namespace hone
