#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/choice.hpp"
#include "model/signature.hpp"
#include "worker/protocol.hpp"

// What ranks say to one another. Each order has one answer, which follows it here.
namespace hone::team {

/// One argument of a rank's launch.
struct Passing {
  std::uint64_t bits = 0;
  bool has_reach = false;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

/// What each rank first tells rank 0.
struct Arrival {
  int rank = 0;
  std::string group;  ///< the same for ranks that can share a choice; empty for one that stands by
  std::string key;    ///< of its own choice
  double threads = 0;
  bool has_choice = false;
  std::string agreement;  ///< names the variant that it launches since an earlier meeting, if any
  std::string cores;      ///< the same for ranks that run on the same ones
  int jobs = 0;           ///< compiles that those can run at once; 0 if it may not tune
  std::string gpu;
  bool reaches_indirectly = false;
  std::vector<Passing> arguments;
  std::string model;  ///< of its GPU
  KeyParts group_parts;
};

/// What rank 0 last tells each.
struct Release {
  std::optional<protocol::Failure> failure;  ///< why its group has no choice
  std::string warning;
};

struct Done {};

struct Lead {
  std::vector<Arrival> members;  ///< the largest launch first
};
struct Led {
  std::optional<protocol::Failure> failure;
};

struct Compile {
  std::size_t ticket = 0;
  Recipe recipe;
};
struct Compiled {
  std::size_t ticket = 0;
  std::optional<Build> build;
  std::string failure;
  bool is_unavailable = false;  ///< the rank has no compiler
};

/// Take the machine's turn on the GPU, for all ranks that use it.
struct Claim {
  double wait_seconds = 0;
};
/// Give that turn back. The answer is Claimed too.
struct Yield {};
struct Claimed {
  bool has_turn = false;
};

/// Take a snapshot, and run the baseline on it.
struct Open {
  CompiledVariant baseline;
};
struct Opened {
  Reference reference;
  std::string declined;  ///< why it can run no trials
  bool is_lasting = false;
  bool is_inherent = false;
};

struct Try {
  CompiledVariant variant;
  std::optional<double> enough_us;  ///< for a check; none for just one more time
  OutputCheck check;
};
struct Tried {
  Measurement measurement;
  std::string declined;  ///< why it can run no more trials
};

/// Stop compiling, and give the GPU back. The answer is Done, as for Settle and Describe.
struct Close {};

struct Offer {
  Choice choice;
};
struct Fit {
  std::optional<std::size_t> route;  ///< that its launch takes; none if it has no launch
};

/// Put the last Offer in force.
struct Settle {
  std::string agreement;
  std::string key;           ///< of the size class that it was timed for, if it is worth storing
  bool is_inherent = false;  ///< of the reason why it is untuned
};

struct Describe {
  Signature signature;
};

using Answer = std::variant<Arrival, Release, Done, Led, Compiled, Claimed, Opened, Tried, Fit>;
using Order = std::variant<Lead, Compile, Claim, Yield, Open, Try, Close, Offer, Settle, Describe>;
using Message = std::variant<Answer, Order>;

[[nodiscard]] std::string to_bytes(const Message& message);
/// Throws Error.
[[nodiscard]] Message from_bytes(std::string_view bytes);

struct Letter {
  int from = 0;
  Answer answer;
};

/// A leader's way to the ranks, its own among them. A simulation can stand behind it.
class Link {
 public:
  virtual ~Link() = default;

  [[nodiscard]] virtual int rank() const = 0;
  virtual void send(int to, Order order) = 0;
  /// Nothing if no answer comes within that time. Its own rank's work is done in here.
  virtual std::optional<Letter> receive(double wait_seconds) = 0;
};

/// Gives each member the order, and returns their answers in turn. Other answers are dropped.
template <class Wanted>
std::vector<Wanted> ask_all(Link& link, const std::vector<Arrival>& members, const Order& order) {
  for (const Arrival& member : members) {
    link.send(member.rank, order);
  }
  std::vector<Wanted> answers(members.size());
  for (std::size_t left = members.size(); left != 0;) {
    if (auto letter = link.receive(1); letter && std::holds_alternative<Wanted>(letter->answer)) {
      answers.at(std::ranges::find(members, letter->from, &Arrival::rank) - members.begin()) =
          std::get<Wanted>(std::move(letter->answer));
      --left;
    }
  }
  return answers;
}

}  // namespace hone::team
