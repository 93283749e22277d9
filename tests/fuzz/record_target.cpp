// The input is a letter for a shelf of the cache, and the payload of a file whose checksum is
// right.
#include <random>

#include "cache/cache.hpp"
#include "fuzz/seeds.hpp"
#include "support/io/files.hpp"
#include "support/io/scratch.hpp"

namespace hone::fuzz {
namespace {

const std::string key(32, 'a');

struct Shelves {
  Scratch directory{""};
  Log log{{.log = LogLevel::off}};
  Store store{{directory.path()}, log, {}, UINT64_MAX};
  Cache cache{{directory.path()}, log};
};

Shelves& shelves() {
  static Shelves only;
  return only;
}

template <class Record>
std::string payload_of(std::string_view shelf, const Record& record) {
  shelves().cache.keep(key, record);
  return shelves().store.read(shelf, key).value();
}

void use(const Build& /*build*/) {}

void use(const Choice& choice) {
  require(!to_string(choice.report).empty() &&
              !to_table(with_trials(choice.report, choice.packed_trials)).empty(),
          "a report can be shown");
}

void use(const Signature& signature) {
  require(signature.text("k").starts_with("k("), "a signature can be shown");
  require(signature.public_parameters().size() == signature.parameters.size(),
          "each parameter is public");
  for (const auto* list : {&signature.parameters, &signature.globals}) {
    for (const Named& named : *list) {
      std::uint64_t left = signature.types.at(named.type).size;
      for (const Run& run : signature.runs(named.type)) {
        require(run.offset == signature.types[named.type].size - left && run.size != 0 &&
                    run.count <= left / run.size && run.target < signature.types.size(),
                "runs follow one another within their value");
        left -= run.count * run.size;
      }
      require(left == 0, "runs cover their value");
    }
  }
}

void damage(const std::filesystem::path& path, std::size_t seed) {
  std::minstd_rand random(seed);
  std::string file = read_file(path).value();
  char& byte = file[random() % file.size()];
  byte = static_cast<char>(byte ^ (1 + random() % 255));
  replace_file(path, file);
}

template <class Record>
bool check_shelf(std::string_view shelf, std::string_view payload) {
  const auto& [directory, log, store, cache] = shelves();
  store.write(shelf, key, payload);
  const auto record = cache.find<Record>(key);
  if (!record) {
    return false;
  }
  use(*record);
  const std::string encoded = payload_of(shelf, *record);
  require(payload_of(shelf, cache.find<Record>(key).value()) == encoded,
          "a record survives a second trip");
  damage(store.files(shelf).at(0).path, std::hash<std::string_view>()(payload));
  require(!cache.find<Record>(key), "a damaged record is a miss");
  return true;
}

bool check_record(std::string_view input) {
  const std::string_view payload = input.substr(input.empty() ? 0 : 1);
  if (input.starts_with('b')) {
    return check_shelf<Build>("builds", payload);
  }
  return input.starts_with('c') ? check_shelf<Choice>("choices", payload)
                                : check_shelf<Signature>("signatures", payload);
}

Texts record_seeds() {
  return {'b' + payload_of("builds", sample_build()), 'c' + payload_of("choices", sample_choice()),
          's' + payload_of("signatures", sample_signature())};
}

}  // namespace

Target record_target() { return {"record", check_record, record_seeds, cbor_words()}; }

}  // namespace hone::fuzz
