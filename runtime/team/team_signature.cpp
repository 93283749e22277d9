#include "team/team_signature.hpp"

#include "cache/keys.hpp"
#include "team/meeting.hpp"

namespace hone {

void share_signature(Team& team, Engine& engine, const std::function<KernelSpec()>& make_spec,
                     const std::function<Signature(KernelSpec&)>& describe) {
  KernelSpec spec;
  std::string key;
  try {
    spec = make_spec();
    key = signature_key(*spec.source, spec.pinned.baseline_recipe());
  } catch (...) {
    team::Meeting(team).attend({});
    throw;
  }
  team::Meeting meeting(team, {[&](int /*from*/, const team::Order& order) -> team::Answer {
                          if (const auto* const given = std::get_if<team::Describe>(&order)) {
                            engine.compiler().adopt(key, given->signature);
                            return team::Done{};
                          }
                          team::Describe described;
                          try {
                            described.signature = describe(spec);
                          } catch (const std::exception&) {
                            return team::Led{protocol::current_failure()};
                          }
                          team::ask_all<team::Done>(meeting, std::get<team::Lead>(order).members,
                                                    described);
                          return team::Led{};
                        }});
  const bool is_known = engine.cache().find<Signature>(key).has_value();
  if (const auto failure =
          meeting.attend({.group = key, .key = key, .threads = 1, .has_choice = is_known})
              .failure) {
    protocol::rethrow(*failure);
  }
}

}  // namespace hone
