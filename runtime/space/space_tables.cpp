#include <exception>
#include <map>
#include <memory>

#include "model/measurement.hpp"
#include "space/space.hpp"
#include "support/text.hpp"

// How a LaunchInfo comes to do without the application's functions.
namespace hone {
namespace {

// The launch waits while they are called.
constexpr std::size_t max_combinations = 100'000;

struct Answer {
  bool satisfies = true;
  std::shared_ptr<const ShapeData> shape;
  std::exception_ptr failure;  ///< of the shape's function
};

std::string key_of(const ParameterValues& values) {
  std::string key;
  for (const auto& [name, value] : values.entries()) {
    key.append(value.text()).push_back('\n');
  }
  return key;
}

Answer ask(const LaunchInfo& launch_info, const ParameterValues& values) {
  Answer answer{!launch_info.satisfies || launch_info.satisfies(values)};
  try {
    if (answer.satisfies && launch_info.shape_for) {
      answer.shape = std::make_shared<const ShapeData>(launch_info.shape_for(values));
    }
  } catch (const Error&) {
    answer.failure = std::current_exception();
  }
  return answer;
}

}  // namespace

void tabulate_functions(LaunchInfo& launch_info, const std::vector<UserParameter>& parameters) {
  if (!launch_info.shape_for && !launch_info.satisfies) {
    return;
  }
  std::vector<std::vector<ParameterValues::Entry>> combinations(1);
  for (const UserParameter& parameter : parameters) {
    if (combinations.size() * parameter.values.size() > max_combinations) {
      throw Declined(cat("the parameters have over ", max_combinations,
                         " combinations, too many for the background; use HONE_MODE=tune"));
    }
    for (const auto& start : std::exchange(combinations, {})) {
      for (const ParameterValue& value : parameter.values) {
        combinations.emplace_back(start).emplace_back(parameter.name, value);
      }
    }
  }
  const auto table = std::make_shared<std::map<std::string, Answer>>();
  for (auto& entries : combinations) {
    const ParameterValues values(std::move(entries));
    table->emplace(key_of(values), ask(launch_info, values));
  }
  launch_info.satisfies = [table](const ParameterValues& values) {
    return table->at(key_of(values)).satisfies;
  };
  if (launch_info.shape_for) {
    launch_info.shape_for = [table](const ParameterValues& values) {
      const Answer& answer = table->at(key_of(values));
      if (answer.failure) {
        std::rethrow_exception(answer.failure);
      }
      return answer.shape ? *answer.shape
                          : throw ArgumentError("its parameters break a constraint");
    };
  }
}

void Space::tabulate_functions() { hone::tabulate_functions(launch_info_, pinned_.parameters); }

}  // namespace hone
