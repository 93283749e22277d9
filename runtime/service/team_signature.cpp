#include "service/team_signature.hpp"

#include "cache/keys.hpp"
#include "team/meeting.hpp"

namespace hone {

void share_signature(Team& team, const detail::ProgramState& program,
                     const std::function<Subject()>& make_subject) {
  Subject subject;
  std::string key;
  try {
    subject = make_subject();
    key = signature_key(*subject.source, subject.pinned.baseline_recipe());
  } catch (...) {
    team::Meeting(team).attend({});
    throw;
  }
  team::Meeting meeting(team, {[&](int /*from*/, const team::Order& order) -> team::Answer {
                          if (const auto* const given = std::get_if<team::Describe>(&order)) {
                            program.service().compiler().adopt(key, given->signature);
                            return team::Done{};
                          }
                          team::Describe described;
                          try {
                            described.signature = program.describe(subject);
                          } catch (const std::exception&) {
                            return team::Led{protocol::current_failure()};
                          }
                          team::ask_all<team::Done>(meeting, std::get<team::Lead>(order).members,
                                                    described);
                          return team::Led{};
                        }});
  const bool is_known = program.service().cache().find<Signature>(key).has_value();
  if (const auto failure =
          meeting.attend({.group = key, .key = key, .threads = 1, .has_choice = is_known})
              .failure) {
    protocol::rethrow(*failure);
  }
}

}  // namespace hone
