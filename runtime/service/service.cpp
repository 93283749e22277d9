#include "hone/service.hpp"

#include "cache/export.hpp"
#include "hone/version.hpp"
#include "inspect/diagnosis.hpp"
#include "inspect/stats.hpp"
#include "inspect/winners/write.hpp"
#include "support/build_info.hpp"
#include "tuning/engine.hpp"

namespace hone {

const char* version() noexcept { return build_info::version; }

Service::Service(Settings settings)
    : state_(std::make_shared<detail::Engine>(std::move(settings))) {}

Service Service::shared() {
  // It is never destroyed, so that static objects may launch until the very end.
  static const Service* const service = [] {
    const auto* const made = new Service();
    made->state_->warn_at_exit();
    return made;
  }();
  return *service;
}

const Settings& Service::settings() const noexcept { return state_->settings(); }

std::vector<Check> Service::diagnose() const { return hone::diagnose(*state_); }

std::vector<CacheEntry> Service::cache_entries() const { return state_->cache().entries(); }

std::vector<CacheEntry> Service::untuned_entries() const {
  return state_->cache().untuned_entries();
}

std::vector<ProgramStats> Service::stats() const { return read_stats(state_->cache()); }

bool Service::remove_from_cache(const std::string& id) const {
  return state_->cache().remove_choice(id);
}

Cleared Service::clear_cache() const { return state_->cache().clear(); }

std::size_t Service::export_cache(const std::string& path,
                                  const std::vector<std::string>& ids) const {
  return write_export(state_->cache(), path, ids);
}

std::size_t Service::import_cache(const std::string& path) const {
  return read_export(state_->cache(), path);
}

std::vector<WrittenWinner> Service::write_winners(
    const std::string& directory, const std::vector<std::string>& ids,
    const std::vector<std::string>& include_dirs) const {
  return hone::write_winners(state_->cache(), directory, ids, include_dirs);
}

}  // namespace hone
