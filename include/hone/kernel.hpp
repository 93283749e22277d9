#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "hone/argument.hpp"
#include "hone/export.hpp"
#include "hone/report.hpp"
#include "hone/shape.hpp"
#include "hone/stream.hpp"
#include "hone/team.hpp"

namespace hone {
namespace detail {

class KernelFamily;
class KernelState;

/// Whether the arguments have their own C++ types, which can choose among kernels.
template <class... Args>
inline constexpr bool are_typed = (!std::is_same_v<Args, ArgumentList> && ...);

template <class... Args>
std::array<Argument, sizeof...(Args)> list_of(const Args&... args) {
  return {Argument(args)...};
}
inline ArgumentList list_of(const ArgumentList& list) { return list; }

}  // namespace detail

/// A kernel of a Program. Cheap to copy, thread-safe, and keeps its Program alive.
class HONE_API Kernel {
 public:
  /// Has the effect of exactly one launch, in the current context (else device 0's primary one).
  /// The first for a problem size tunes, unless the cache has a choice or the stream stays busy.
  /// Here and in tune(), one ArgumentList may stand for all of `args`.
  template <class... Args, detail::DefaultStream Default = detail::default_stream>
  void launch(const ShapeSource& shape, const Args&... args) const {
    const auto list = detail::list_of(args...);
    launch_list(shape, list.data(), list.size(), detail::are_typed<Args...>, Default);
  }

  /// Makes the choice that launch() would, or returns the one already made. Launches nothing.
  template <class... Args, detail::DefaultStream Default = detail::default_stream>
  Report tune(const ShapeSource& shape, const Args&... args) const {
    const auto list = detail::list_of(args...);
    return tune_list(shape, list.data(), list.size(), detail::are_typed<Args...>, Default);
  }

  /// For arguments that are known only at run time.
  template <detail::DefaultStream Default = detail::default_stream>
  void launch(const ShapeSource& shape, const std::vector<Argument>& arguments) const {
    launch_list(shape, arguments.data(), arguments.size(), false, Default);
  }
  template <detail::DefaultStream Default = detail::default_stream>
  Report tune(const ShapeSource& shape, const std::vector<Argument>& arguments) const {
    return tune_list(shape, arguments.data(), arguments.size(), false, Default);
  }

  /// Collective. The ranks with the same GPU model share the work, and all get the same winner. One
  /// that has to throw does so only when the others no longer need it.
  template <class... Args, detail::DefaultStream Default = detail::default_stream>
  Report tune(Team& team, const ShapeSource& shape, const Args&... args) const {
    const auto list = detail::list_of(args...);
    return tune_list(team, shape, list.data(), list.size(), detail::are_typed<Args...>, Default);
  }
  template <detail::DefaultStream Default = detail::default_stream>
  Report tune(Team& team, const ShapeSource& shape, const std::vector<Argument>& arguments) const {
    return tune_list(team, shape, arguments.data(), arguments.size(), false, Default);
  }

  /// Has each size class tuned anew at its next launch or tune(), whatever the cache holds.
  void retune() const;

  /// Loads the winners that are ready in the background for the current context. That waits for
  /// running kernels, but not for a tuning. True if there was one.
  bool take_over() const;

  [[nodiscard]] const std::string& name() const noexcept;
  /// Throws CompileError for a name that needs a launch's arguments to tell its kernel.
  [[nodiscard]] std::vector<Parameter> signature() const;

 private:
  friend class Program;
  explicit Kernel(std::shared_ptr<detail::KernelFamily> family);

  void launch_list(const ShapeSource& shape, const Argument* arguments, std::size_t count,
                   bool are_typed, detail::DefaultStream otherwise) const;
  Report tune_list(const ShapeSource& shape, const Argument* arguments, std::size_t count,
                   bool are_typed, detail::DefaultStream otherwise) const;
  Report tune_list(Team& team, const ShapeSource& shape, const Argument* arguments,
                   std::size_t count, bool are_typed, detail::DefaultStream otherwise) const;

  std::shared_ptr<detail::KernelFamily> family_;
  detail::KernelState* only_;  // null where the arguments choose
};

}  // namespace hone
