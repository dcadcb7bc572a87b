"""Installs the project as a stranger would, deletes the sources, and uses what is left."""

import json
import os
import shutil
import tarfile
import unittest

from harness import BUILD, SOURCE, Case, run, tool

CONSUMER = SOURCE / "tests/install/consumer"
JOBS = f"-j{os.cpu_count()}"

# A C compiler, make, and the POSIX utilities that any makefile or configure script calls.
BARE_TOOLS = """cc as ld ar nm ranlib make sh awk basename cat chmod cmp cp cut diff dirname echo
    expr find grep install ln ls mkdir mv rm rmdir sed sleep sort touch tr uname uniq wc xargs"""


class Installing(Case):
    def setUp(self):
        super().setUp()
        self.tree, self.prefix = self.dir / "tree", self.dir / "prefix"

    def unpack(self):
        (tarball,) = BUILD.glob("rt-timing-*.tar.gz")
        with tarfile.open(tarball) as archive:
            archive.extractall(self.dir)
        (self.dir / tarball.name.removesuffix(".tar.gz")).rename(self.tree)

    def clone(self):
        self.succeed(tool("git"), "clone", "--quiet", SOURCE.as_uri(), self.tree)

    def install(self, **env):
        self.succeed("./configure", f"--prefix={self.prefix}", "CFLAGS=-O0",
                     "--disable-dependency-tracking", cwd=self.tree, env=env)
        self.succeed("make", JOBS, "install", cwd=self.tree, env=env)
        shutil.rmtree(self.tree)

    def bare_path(self):
        folder = self.dir / "bare"
        folder.mkdir()
        for name in BARE_TOOLS.split():
            (folder / name).symlink_to(tool(name))
        return str(folder)

    def found_in_prefix(self):
        return {"PKG_CONFIG_PATH": f"{self.prefix}/lib/pkgconfig",
                "ACLOCAL_PATH": f"{self.prefix}/share/aclocal",
                "LD_LIBRARY_PATH": f"{self.prefix}/lib"}

    def assert_reports(self, program, **options):
        report = json.loads(self.succeed(program, **options).stdout)
        self.assertEqual([(timer["name"], timer["count"]) for timer in report["timers"]],
                         [("consumer.work", 1)])

    def use_programs(self):
        self.succeed(tool("javac"), "-d", self.dir, SOURCE / "bench/vm/Hello.java")
        rtvm = [self.prefix / "bin/rtvm", "-cp", self.dir]
        table = self.succeed(*rtvm, "-XX:+PrintRuntimeTimes", "Hello").stderr
        self.assertRegex(table, r"[1-9]\d* usec +total compile time\n")
        report = self.dir / "report.json"
        self.succeed(self.prefix / "bin/rt-timing", "run", "-o", report, "--", *rtvm, "Hello")
        self.assertIn('"jit.total"', report.read_text())
        command = self.prefix / "bin/rt-timing"
        self.succeed(command, "run", "-o", report, "--", command, "cc", "gcc", "-g", "-xc", "-c",
                     "-", cwd=self.dir, input="int installed;")
        self.assertIn('"phase setup"', report.read_text())

    def use_pkg_config(self):
        env, program = self.found_in_prefix(), self.dir / "consumer"
        for query, link in (([], []), (["--static"], ["-static"])):
            flags = self.succeed("pkg-config", *query, "--cflags", "--libs", "rt-timing", env=env)
            self.succeed("cc", "-DENABLE_RT_TIMING", CONSUMER / "main.c", "-o", program, *link,
                         *flags.stdout.split())
            self.assert_reports(program, env=env)
        self.succeed("cc", "-xc++", "-fsyntax-only", f"-I{self.prefix}/include", "-",
                     input="#include <rt-timing-cacao.hpp>\n")

    def use_autoconf(self):
        env, project = self.found_in_prefix(), self.dir / "project"
        shutil.copytree(CONSUMER, project)
        self.succeed("autoreconf", "--install", cwd=project, env=env)
        refusal = run("./configure", "--enable-rt-timing", cwd=project,
                      env={"PKG_CONFIG_LIBDIR": str(project), "PKG_CONFIG_PATH": ""})
        self.assertIn("error: rt-timing was not found", refusal.stderr)

        self.succeed("sh", "-c", "./configure && make", cwd=project, env=env)
        self.assertEqual(self.succeed(project / "consumer").stdout, "no probes\n")
        self.succeed("sh", "-c", "./configure --enable-rt-timing && make clean && make",
                     cwd=project, env=env)
        self.assert_reports(project / "consumer", env=env)

    def use_cmake_after_a_move(self):
        prefix, folder = self.prefix.rename(self.dir / "moved"), self.dir / "cmake"
        self.succeed(tool("cmake"), "-S", CONSUMER, "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix}")
        self.succeed("cmake", "--build", folder)
        self.assert_reports(folder / "consumer")
        shutil.rmtree(prefix)
        self.assert_reports(folder / "consumer-static")

    def use_everything(self):
        self.use_programs()
        self.use_pkg_config()
        self.use_autoconf()
        self.use_cmake_after_a_move()

    def test_from_the_tarball(self):
        self.unpack()
        self.install()
        self.use_everything()

    def test_from_a_git_url(self):
        self.clone()
        self.succeed("autoreconf", "--install", cwd=self.tree)
        self.install()
        self.use_everything()

    def test_the_tarball_needs_only_a_c_compiler_and_make(self):
        self.unpack()
        self.install(PATH=self.bare_path())
        self.use_pkg_config()

    def test_a_checkout_needs_only_a_c_compiler_and_make(self):
        self.clone()
        self.succeed("make", "-f", "packaging/library.mk", "install", f"PREFIX={self.prefix}",
                     "CFLAGS=-O0", cwd=self.tree, env={"PATH": self.bare_path()})
        shutil.rmtree(self.tree)
        self.use_pkg_config()

    def test_the_two_files_are_all_that_a_project_needs(self):
        self.unpack()
        self.succeed("sh", self.tree / "packaging/two-file.sh", self.dir / "vendor")
        shutil.rmtree(self.tree)
        for compiler in ("gcc", "clang"):
            self.succeed(tool(compiler), "-std=c11", "-Wall", "-Wextra", "-Werror", "-pthread",
                         "-DENABLE_RT_TIMING", "-Ivendor", "vendor/rt-timing.c",
                         CONSUMER / "main.c", "-o", "consumer", cwd=self.dir)
            self.assert_reports(self.dir / "consumer")

    def test_the_tarball_lacks_no_file_of_the_project(self):
        self.unpack()
        tracked = self.succeed("git", "ls-files", "-z", cwd=SOURCE).stdout.split("\0")
        self.assertEqual([name for name in tracked
                          if "/." not in f"/{name}" and not (self.tree / name).exists()], [])


if __name__ == "__main__":
    unittest.main()
