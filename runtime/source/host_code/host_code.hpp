#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/source.hpp"
#include "source/host_code/declarations.hpp"
#include "source/host_code/device_names.hpp"

namespace hone {

/// A source's declarations, and which of them are left out. See docs/sources.md.
class HostCode {
 public:
  /// Leaves out what is plainly host code. The source must outlive this.
  HostCode(const Source& source, const std::vector<std::string>& options);
  HostCode(const HostCode&) = delete;
  HostCode& operator=(const HostCode&) = delete;
  HostCode(HostCode&&) = delete;
  HostCode& operator=(HostCode&&) = delete;
  ~HostCode() = default;

  /// Leaves out more where NVRTC's errors point into host code. False if none does.
  bool learn(const std::string& log);

  /// Whether NVRTC has taken something for a host function that can be neither annotated nor left
  /// out, such as a generic lambda or a member that a macro declares.
  [[nodiscard]] bool needs_device_by_default() const { return needs_device_by_default_; }

  /// Leaves out the host's variables that this default has put into the PTX. False if it has none.
  bool learn_variables(std::string_view ptx);

  /// The files' texts, with every line and directive in its place.
  [[nodiscard]] std::vector<std::string> texts() const;

  /// The errors of the log, and then what was left out or had to stay that bears on them.
  [[nodiscard]] std::string explain(const std::string& log) const;

 private:
  enum class Form : std::uint8_t {
    whole,
    annotated,  ///< whole, with __device__ added
    declared,   ///< without its body, so that it still counts but any use of it is an error
    absent
  };
  struct Item : Declaration {
    Form form = Form::whole;
    bool keeps_body = false;
    bool has_probed_member = false;
    bool is_spare = false;   ///< a constructor that does not copy
    std::size_t spares = 0;  ///< how many of those a class still has
    std::string reason;
    std::size_t round = 0;  ///< in which it last changed
  };
  struct File {
    const SourceFile* source = nullptr;
    std::string clean;
    Tokens tokens;
    std::vector<Item> items;
  };

  void note_names(const File& file, std::size_t index);
  [[nodiscard]] bool is_used(const Item& item) const;
  static void count_spares(File& file);
  [[nodiscard]] bool is_plainly_host(const Item& item) const;
  [[nodiscard]] Form first_form(const Item& function) const;
  [[nodiscard]] bool names_what_is_gone(const Item& item) const;
  [[nodiscard]] bool can_remove(const File& file, const Item& item) const;
  [[nodiscard]] static std::vector<Item*> items_on(File& file, std::size_t line);
  bool reduce(File& file, Item& item, std::size_t line, std::string_view error);
  [[nodiscard]] static bool shapes_class(const File& file, const Item& member);
  [[nodiscard]] static std::string text_of(const File& file);

  std::deque<File> files_;
  std::vector<std::string> defines_;
  MacroKinds macros_;
  Words device_functions_;
  /// By the names of a class and a member function: whether any such may be for the device.
  std::map<std::pair<std::string_view, std::string_view>, bool> members_;
  DeviceNames device_names_;
  Words kept_words_;
  /// By name: the files and places at which the scopes open that declare it.
  std::unordered_map<std::string_view, std::set<std::pair<std::size_t, std::size_t>>> scopes_;
  std::unordered_map<std::string_view, std::size_t> functions_;  ///< how many have each name
  std::size_t round_ = 0;
  bool needs_device_by_default_ = false;
};

}  // namespace hone
