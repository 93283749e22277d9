// The input is a cubin, and also the log of ptxas.
#include "compile/readers/cubin.hpp"
#include "fuzz/compiled_seed.hpp"
#include "fuzz/seeds.hpp"
#include "hone/error.hpp"

namespace hone::fuzz {
namespace {

bool check_cubin(std::string_view input) {
  const Resources used = parse_resources(input, "k");
  require(used.registers >= 0 && used.spill_bytes >= 0 && used.stack_bytes >= 0 &&
              used.shared_bytes >= 0,
          "no resource is negative");
  const auto code = unless_refused<Error>([&] { return hash_machine_code(input, "k", {}); });
  if (code) {
    require(hash_machine_code(std::string(input) + "more", "k", {}) == code,
            "bytes that no section holds do not count");
    require(hash_machine_code(input, "k", {.registers = 1}) != code, "registers count");
  }
  return code || used.registers != 0;
}

Texts cubin_seeds() {
  const CompiledSeed seed = compile_seed({"--ptxas-options=-v"});
  return {seed.cubin, seed.log};
}

}  // namespace

Target cubin_target() {
  Texts words = words_in(".text. .nv.constant .nv.global.init _Z _INTERNAL_ :: 4294967295");
  words.emplace_back(8, '\xff');
  words.emplace_back(8, '\0');
  return {"cubin", check_cubin, cubin_seeds, std::move(words)};
}

}  // namespace hone::fuzz
