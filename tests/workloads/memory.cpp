#include "workloads/memory.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <numeric>
#include <sstream>
#include <stdexcept>

namespace hone::workloads {
namespace {

std::vector<std::size_t> sample(std::size_t size, std::size_t samples) {
  std::vector<std::size_t> indices(std::min(size, samples));
  if (size <= samples) {
    std::iota(indices.begin(), indices.end(), std::size_t{0});
    return indices;
  }
  std::mt19937_64 generator(size);
  std::ranges::generate(indices, [&] { return generator() % size; });
  indices.front() = 0;
  indices.back() = size - 1;
  return indices;
}

template <class T>
bool is_poison(T value) {
  return std::isnan(value) || value == poison<T>;
}

template <class T>
std::optional<std::string> compare(const Array<T>& array, const Memory::Entry& entry) {
  if (!entry.reference) {
    return array.changed() ? std::optional("the input " + array.name() + " changed") : std::nullopt;
  }
  const std::vector<T> values = array.buffer().read();
  std::ostringstream text;
  text << std::setprecision(std::max(9, std::numeric_limits<T>::max_digits10)) << array.name()
       << '[';
  if (const auto found = std::ranges::find_if(values, is_poison<T>); found != values.end()) {
    text << found - values.begin() << "] is " << *found << ", as if it was never written";
    return text.str();
  }
  for (const std::size_t index : sample(values.size(), entry.samples)) {
    const Expected expected = entry.reference(index);
    // Written this way round so that a NaN from the reference fails too.
    if (!(std::abs(values[index] - expected.value) <= expected.tolerance)) {
      text << index << "] is " << values[index] << ", but the reference is " << expected.value
           << " within " << std::setprecision(2) << expected.tolerance;
      return text.str();
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<float> Memory::uniform(std::size_t count, float low, float high) {
  // std::uniform_real_distribution gives other numbers with each standard library.
  std::vector<float> values(count);
  for (float& value : values) {
    value = low + (high - low) * (static_cast<float>(generator_() >> 8) * 0x1p-24F);
  }
  return values;
}

std::optional<std::string> Memory::mismatch() const {
  for (const Entry& entry : entries_) {
    auto found = std::visit([&](const auto& array) { return compare(array, entry); }, entry.array);
    if (found) {
      return found;
    }
  }
  return std::nullopt;
}

std::vector<std::string> Memory::changed() const {
  std::vector<std::string> names;
  for (const Entry& entry : entries_) {
    std::visit(
        [&](const auto& array) {
          if (array.changed()) {
            names.push_back(array.name());
          }
        },
        entry.array);
  }
  return names;
}

void Memory::reset() const {
  for (const Entry& entry : entries_) {
    std::visit([](const auto& array) { array.reset(); }, entry.array);
  }
}

Memory::Entry& Memory::find(const void* device) {
  for (Entry& entry : entries_) {
    if (std::visit([&](const auto& array) { return array.device() == device; }, entry.array)) {
      return entry;
    }
  }
  throw std::logic_error("the array belongs to another workload");
}

}  // namespace hone::workloads
