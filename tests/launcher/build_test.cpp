#include <csignal>

#include "launcher/logged_program.hpp"
#include "support/text.hpp"
#include "tools/launcher/graft.hpp"
#include "tools/launcher/object_file.hpp"

namespace hone::test {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

MATCHER(succeeds_silently, "") { return arg.status == 0 && arg.err.empty(); }

class Launcher : public LoggedProgramTest {
 protected:
  Launcher() {
    copy(source_path("tests/launcher/programs"), dir.path(),
         std::filesystem::copy_options::recursive);
    dir.write("tiny.c",
              "int cudaMalloc(void**, unsigned long);\n"
              "int allocate(void** p) { return cudaMalloc(p, 1); }\n");
    create_directory(scratch);
  }

  [[nodiscard]] bool has_stub(const std::string& file) const {
    return contains(read_text(dir.path() / file), "libhone.so.1");
  }

  const std::filesystem::path scratch = dir.path() / "scratch";
  const std::string launch = "hone launch _Z5scalePfPKffi grid=1x1x1 block=32x1x1 shared=0 stream=";
};

TEST_F(Launcher, BuildsWithMake) {
  ASSERT_THAT(
      run({"make", "-j2", "NVCC=" + launcher + " nvcc", "LDLIBS=" + standin_runtime(),
           "NVCCFLAGS=-gencode=arch=compute_80,code=compute_80 -default-stream=per-thread " +
               join(standin_options(), " ")},
          {{"TMPDIR", scratch}, {"MAKEFLAGS", ""}}),
      succeeds_silently());
  EXPECT_THAT(run_logged({"./app"}), prints(launch + "2 kind=0\nvalue 3 error 0\n"));
  EXPECT_THAT(run_logged({"./app"}, {{"STANDIN_FREE_MEMORY", "0"}, {"LOGGING_RELEASES", "1"}}),
              prints("hone release_memory\n" + launch));
  EXPECT_THAT(read_text(dir.path() / "scale.d"), StartsWith("scale.o : scale.cu"));
  EXPECT_THAT(run({"readelf", "-lW", "app"}).out, ContainsRegex("GNU_STACK[ 0-9x]* RW "));
  EXPECT_THAT(run({"nm", "--extern-only", "scale.o"}).out,
              AllOf(HasSubstr("run_scale"), Not(HasSubstr("hone")), Not(HasSubstr("__wrap"))));
  EXPECT_THAT(read_text(dir.path() / "scale.o"), Not(HasSubstr("blockIdx")));
  EXPECT_TRUE(is_empty(scratch));

  // The same objects serve a plain link with NVIDIA's runtime, static or shared.
  for (const char* runtime : {"-cudart=static", "-cudart=shared"}) {
    EXPECT_THAT(run({"nvcc", "-nodlink", runtime, "main.o", "libscale.a", "-o", "real"}),
                ::testing::Field(&Exit::status, 0));
  }
}

TEST_F(Launcher, FullyStaticProgramStaysPlain) {
  ASSERT_THAT(run({launcher, "nvcc", "-c", "scale.cu"}), succeeds_silently());
  dir.write("idle.c", "int main(void) { return 7; }\n");
  const auto start = [&](const char* kind) {
    // glibc warns of the static dlopen in NVIDIA's runtime.
    EXPECT_EQ(run({"nvcc", "-nodlink", kind, "scale.o", "idle.c", "-o", "app"}).status, 0);
    return run_logged({"./app"});
  };
  EXPECT_THAT(start("-Xcompiler=-pie").out, HasSubstr("hone add_kernel"));
  const Exit exit = start("-Xcompiler=-static");
  EXPECT_EQ(exit.out, "");
  EXPECT_EQ(exit.status, 7);
}

#if defined(__x86_64__)
TEST_F(Launcher, ProgramsOwnCodeKeepsItsPlaceInAPage) {
  ASSERT_THAT(run({"nvcc", "-O2", "-c", "scale.cu", "-o", "plain.o"}), succeeds_silently());
  ASSERT_THAT(run({launcher, "nvcc", "-O2", "-c", "scale.cu", "-o", "hone.o"}),
              succeeds_silently());
  ASSERT_TRUE(has_stub("hone.o"));
  for (const char* kind : {"-Xcompiler=-pie", "-Xcompiler=-no-pie"}) {
    const auto places = [&](const char* object) {
      EXPECT_THAT(run({"nvcc", "-nodlink", kind, object, "main.c", "-o", "app"}),
                  succeeds_silently());
      std::map<std::string, std::string> found;
      const std::string symbols = run({"nm", "app"}).out;
      for (const std::string_view line : split(symbols, '\n')) {
        if (line.ends_with(" T main") || line.ends_with(" T run_scale")) {
          found.emplace(line.substr(19), line.substr(13, 3));
        }
      }
      EXPECT_EQ(found.size(), 2U);
      return found;
    };
    EXPECT_EQ(places("hone.o"), places("plain.o")) << kind;
  }
}
#endif

TEST_F(Launcher, BuildsASharedLibraryWithCMake) {
  ASSERT_THAT(run({"cmake", "-S", "cmake", "-B", "a build", "-G", "Unix Makefiles",
                   "-DCMAKE_CUDA_COMPILER_LAUNCHER=hone", "-DCMAKE_CUDA_ARCHITECTURES=90-real",
                   "-DCMAKE_CUDA_FLAGS=--no-compress", "-DCMAKE_CUDA_RUNTIME_LIBRARY=None",
                   "-DCMAKE_CUDA_COMPILER_FORCED=ON", "-DRUNTIME=" + standin_runtime()}),
              prints("Generating done"));
  ASSERT_THAT(run({"cmake", "--build", "a build"}, {{"MAKEFLAGS", ""}}), succeeds_silently());
  EXPECT_THAT(read_text(dir.path() / "a build/libscale.so"),
              HasSubstr(build_path("lib/libhone.so.1")));
  EXPECT_THAT(run_program({"a build/app"}), prints("value 5 error 0\n"));
}

TEST_F(Launcher, RelocatableLibraryUsesItsOwnLibhoneAndLeavesAtDlclose) {
  // An installation whose libhone is the logging one.
  copy(build_path("standin/lone"), dir.path() / "lib", std::filesystem::copy_options::recursive);
  copy(build_path("standin/logging/libhone.so.1"), dir.path() / "lib");
  std::filesystem::rename(dir.path() / "scale.cu", dir.path() / "it's a.cu");
  std::vector<std::string> command = standin_options();
  command.insert(command.begin(),
                 {"lib/hone/hone-nvcc", "nvcc", "-rdc=true", "-shared", "-Xcompiler=-fPIC",
                  "it's a.cu", "main.c", "-Dmain=run", standin_runtime(), "-o", "plugin.so"});
  ASSERT_THAT(run(command), succeeds_silently());
  dir.write("host.c", R"(#include <dlfcn.h>
    #include <stdio.h>
    int main(void) {
      void* plugin = dlopen("./plugin.so", RTLD_NOW);
      ((int (*)(void))dlsym(plugin, "run"))();
      dlclose(plugin);
      puts("closed");
    })");
  ASSERT_THAT(run({"gcc", "host.c", "-ldl", "-o", "host"}), succeeds_silently());
  EXPECT_EQ(run_program({"./host"}, {{"LD_LIBRARY_PATH", build_path("standin")}}).out,
            "hone add_kernel _Z5scalePfPKffi fatbin=none index=some\n" + launch +
                "0 kind=0\nvalue 2 error 0\nhone remove_unit\nclosed\n");
}

TEST_F(Launcher, GivesNvccsOwnOutputStatusAndFiles) {
  dir.write("bad.c", "int f(void) { return missing; }\n");
  dir.write("echo.c", "#warning mind\nint main(int count, char** words) { return count; }\n");
  for (const char* line : {"--version", "-c bad.c", "-c echo.c -novel", "-O1 -O2 echo.c bad.c",
                           "-run -run-args a,b -MMD -o app echo.c tiny.c"}) {
    std::vector<std::string> outcomes;
    for (const char* start : {"nvcc ", "hone nvcc "}) {
      const Exit exit = run(hone::launcher::split_words(cat(start, line)), {{"TMPDIR", scratch}});
      outcomes.push_back(cat(exit.status, exit.out, exit.err,
                             run({"sh", "-c", "find . | sort; cat app.d; rm app app.d"}).out));
    }
    EXPECT_EQ(outcomes[1], outcomes[0]) << line;
  }
}

TEST_F(Launcher, ObjectThatNeverCallsTheRuntimeStaysPlain) {
  dir.write("none.c", "int one(void) { return 1; }\n");
  ASSERT_THAT(run({"hone", "nvcc", "-c", "none.c", "tiny.c"}), succeeds_silently());
  EXPECT_FALSE(has_stub("none.o"));
  EXPECT_TRUE(has_stub("tiny.o"));
  // It takes only the part of the stub that it needs, and so links with any runtime.
  EXPECT_THAT(hone::launcher::read_symbols(read_text(dir.path() / "tiny.o"), "Kernel")->undefined,
              IsEmpty());
}

TEST_F(Launcher, EveryWrappedFunctionHasAWrapper) {
  std::string text = "void f(void) {\n";
  for (const std::string_view name : hone::launcher::wrapped_functions()) {
    text += cat("void ", name, "(void); ", name, "();\n");
  }
  dir.write("all.c", text + "}\n");
  ASSERT_THAT(run({"hone", "nvcc", "-c", "all.c"}), succeeds_silently());
  const std::string object = read_text(dir.path() / "all.o");
  for (const std::string_view name : hone::launcher::wrapped_functions()) {
    EXPECT_TRUE(hone::launcher::read_symbols(object, name)->defined.contains(cat("__wrap_", name)));
  }
  EXPECT_THAT(hone::launcher::read_symbols(object, "__real_")->undefined, IsEmpty());
  for (std::size_t length = 0; length < object.size(); length += 97) {
    EXPECT_FALSE(hone::launcher::read_symbols(object.substr(0, length), "")) << length;
  }
}

TEST_F(Launcher, SameCommandGivesTheSameObject) {
  std::vector<std::string> objects;
  for (int i = 0; i < 2; ++i) {
    ASSERT_THAT(
        run({"hone", "nvcc", "-arch=compute_90", "-objtemp", "-g", "-lineinfo", "-c", "scale.cu"}),
        succeeds_silently());
    objects.push_back(read_text(dir.path() / "scale.o"));
  }
  EXPECT_TRUE(has_stub("scale.o"));
  EXPECT_TRUE(objects[0] == objects[1]);
}

TEST_F(Launcher, FailureOfItsOwnLeavesThePlainObject) {
  dir.write_script("bin/objcopy", "echo broken; echo more; exit 1");
  const Exit exit = run({"sh", "-c", "PATH=$PWD/bin:$PATH hone nvcc -c tiny.c"});
  EXPECT_EQ(exit.status, 0);
  EXPECT_EQ(exit.err, "hone: tiny.c stays plain: objcopy failed: broken\n");
  EXPECT_THAT(hone::launcher::read_symbols(read_text(dir.path() / "tiny.o"), "cuda")->undefined,
              ElementsAre("cudaMalloc"));
}

TEST_F(Launcher, RunsOtherCompilersUnchanged) {
  const std::string compiler = dir.write_script("bin/clang++", R"(printf '[%s]' "$@"; exit 3)");
  const Exit exit = run({"hone", compiler, "-c", "a $b.cu", "--help"});
  EXPECT_EQ(exit.status, 3);
  EXPECT_EQ(exit.out, "[-c][a $b.cu][--help]");
  EXPECT_THAT(run({"hone", "/nonexistent/nvcc", "-c", "a.cu"}),
              fails(127, "cannot start /nonexistent/nvcc"));
  EXPECT_EQ(run({"hone", "true"}).status, 2);
}

TEST_F(Launcher, SignalEndsItsDescendantsAndLeavesNoFiles) {
  const std::string nvcc =
      dir.write_script("bin/nvcc", "touch $TMPDIR/part; sleep 60 & echo $!; kill $PPID; wait");
  const Exit exit = run({"hone", nvcc, "-c", "scale.cu"}, {{"TMPDIR", scratch}});
  EXPECT_EQ(exit.status, -SIGTERM);
  EXPECT_FALSE(std::filesystem::exists(cat("/proc/", std::stoi(exit.out))));
  EXPECT_TRUE(is_empty(scratch));
}

TEST_F(Launcher, CcacheKeepsHonesObjectsApartFromPlainOnes) {
  if (run({"ccache", "--version"}).status != 0) {
    GTEST_SKIP() << "there is no ccache";
  }
  Variables variables{{"CCACHE_DIR", dir.path() / "ccache"}, {"CCACHE_LOGFILE", "log"}};
  const auto outcome = [&](const std::string& start) {
    const Exit exit = run(hone::launcher::split_words(start + " -c tiny.c"), variables);
    const bool is_hit = contains(read_text(dir.path() / "log"), "Succeeded getting cached result");
    remove(dir.path() / "log");
    return cat(has_stub("tiny.o") ? "hone" : "plain", is_hit ? " hit" : "", exit.err);
  };
  EXPECT_EQ(outcome("hone ccache nvcc"), "hone");
  EXPECT_THAT(outcome("env CCACHE_PREFIX=hone ccache nvcc"),
              AllOf(StartsWith("plain"), HasSubstr("Set CCACHE_NAMESPACE=hone")));
  EXPECT_THAT(outcome("ccache nvcc"), StartsWith("plain hit"));
  EXPECT_EQ(outcome("hone ccache nvcc"), "hone hit");
  EXPECT_EQ(outcome("hone ccache nvcc --hone-embed"), "hone");
  for (const char* start :
       {"ccache hone nvcc", "env CCACHE_PREFIX=hone CCACHE_NAMESPACE=hone ccache nvcc"}) {
    EXPECT_EQ(outcome(start), "hone") << start;
    EXPECT_EQ(outcome(start), "hone hit") << start;
  }
}

}  // namespace
}  // namespace hone::test
