"""`run --node`, against V8's own accounts and the kernel's. RT_NODE names the Node."""

import json
import os
import re
import signal
import unittest

from harness import BUILD, run, tool
from script_case import MS, ScriptCase

NODE = os.environ.get("RT_NODE") or tool("node")
MAJOR = int(run(NODE, "-p", "parseInt(process.versions.node)").stdout)

# burn spends that much of its thread's CPU time, in compiled C++, and prints how much it was.
WORK = r"""
const fs = require("fs");
const threadNs = () => parseInt(fs.readFileSync("/proc/thread-self/schedstat", "latin1"));
exports.burn = (name, ms) => {
  const start = threadNs(), block = Buffer.alloc(1 << 20);
  while (threadNs() - start < ms * 1e6) for (let i = 0; i < 50; i++) block.fill(i);
  fs.writeSync(1, `${name} ${threadNs() - start}\n`);
};
exports.allocate = () => {
  let heap = [];
  for (let i = 0; i < 6e5; i++) if (heap.push({ i, pair: [i, i] }) > 1e5) heap = [];
};
"""


def printed(report, name):
    return sum(int(figure) for figure in re.findall(rf"^{name} (\d+)$", report.stdout, re.M))


class NodeCase(ScriptCase):
    runtime = "node"

    def script(self, text, *flags):
        self.write("work.js", WORK)
        return NODE, *flags, self.write("main.js", text)


class Rows(NodeCase):
    def test_pauses_agree_with_v8(self):
        report = self.timed(*self.script("""
            const profiler = new (require("v8").GCProfiler)();
            profiler.start();
            require("./work.js").allocate();
            const live = Array.from({ length: 1e6 }, (_, i) => ({ i }));
            gc();
            globalThis.kept = live.length;
            const pauses = profiler.stop().statistics.map((each) => [each.gcType, each.cost]);
            require("fs").writeFileSync("pauses.json", JSON.stringify(pauses));
            """, "--expose-gc", "--trace-gc", "--max-semi-space-size=2"))
        profile = json.loads((self.dir / "pauses.json").read_text())
        for row, logged, kind in (("gc.scavenge", "Scavenge", "Scavenge"),
                                  ("gc.full", "Mark-", "MarkSweepCompact")):
            log = [float(ms) * MS for ms in
                   re.findall(rf"ms: .*{logged}.* MB, .*?([\d.]+) / [\d.]+ ms", report.stdout)]
            costs = [us * 1000 for each, us in profile if each == kind]
            self.assertEqual(report.rows[row]["count"], len(log))
            self.assertLessEqual(len(costs), len(log))
            self.assertGreater(len(costs), 0)
            # The three are taken at slightly different points, and a thread may wait in between.
            self.assert_near(report.rows[row]["wall_ns"], sum(log), 0.3, 30 * MS)
            self.assertGreater(report.rows[row]["wall_ns"], 0.3 * sum(log))
            self.assert_near(report.rows[row]["wall_ns"], sum(costs), 0.3, 30 * MS)
            self.assertEqual(report.worst(row)[0]["wall_ns"],
                             report.rows[row]["histogram"]["longest_ns"])
        self.assertGreater(report.cpu("vm.helpers"), 0)

    def test_parsing_and_the_tiers(self):
        idle = self.timed(NODE, "--no-opt", "-e", "")
        self.assertEqual(idle.cpu("compile.turbofan"), 0)
        report = self.timed(*self.script("""
            const text = Array.from({ length: 200000 }, (_, i) => `x = x + ${i} * y;`).join("");
            const start = process.cpuUsage();
            new Function("x", "y", text);
            const { user, system } = process.cpuUsage(start);
            console.log("compile", (user + system) * 1000);
            const hot = (a) => a * 2 + 1;
            %PrepareFunctionForOptimization(hot);
            hot(1);
            %OptimizeFunctionOnNextCall(hot);
            hot(2);
            """, "--allow-natives-syntax", "--single-threaded"))
        more = report.cpu("compile.total") - idle.cpu("compile.total")
        self.assert_near(more, printed(report, "compile"), 0.25, 30 * MS)
        self.assertGreater(report.cpu("compile.turbofan"), 0)
        self.assertIn("V8.ParseProgram", report.subjects("compile.parse"))

    def test_the_cost_of_tiny_compilations_is_declared(self):
        report = self.timed(*self.script("""
            for (let i = 0; i < 2e4; i++) new Function("a", `return a + ${i}`)(i);
            """))
        self.assertAlmostEqual(report.rows["compile.parse"]["count"], 20500, delta=500)
        for row in "compile.parse", "compile.bytecode":
            self.assertTrue(0 < report.rows[row]["probe_ns"] < report.cpu(row), report.rows[row])
            self.assertEqual(sum(report.subjects(row).values()), report.cpu(row))
        table = run(BUILD / "rt-timing", "report", self.dir / "report.json").stdout
        self.assertRegex(table, r"Probes took about \d+% of the run, .* in node.compile.bytecode")

    def test_the_spans_of_the_history_add_up(self):
        report = self.timed(*self.script("""
            const { allocate, burn } = require("./work.js");
            for (let i = 0; i < 3; i++) burn("work", 30), allocate(), gc();
            """, "--expose-gc"), env={"RT_TIMING_HISTORY": "20ms"})
        for row in "app.main", "gc.full", "process":
            parts = [span["timers"]["node." + row]["total_ns"] for span in report.json["history"]
                     if "node." + row in span["timers"]]
            self.assertGreater(len(parts), 1)
            self.assertEqual(sum(parts), report.cpu(row))

    def test_workers_children_and_the_whole(self):
        report = self.timed(*self.script("""
            const { burn } = require("./work.js");
            process.chdir("/");
            const work = `require(${JSON.stringify(__dirname + "/work.js")})`;
            require("child_process").execFileSync(process.execPath,
              ["-e", `${work}.burn("main", 80)`],
              { stdio: "inherit", env: { ...process.env, NODE_OPTIONS: "--no-warnings" } });
            burn("main", 80);
            new (require("worker_threads").Worker)(`${work}.burn("worker", 120)`,
              { eval: true, env: { ...process.env } }).on("exit", () => process.exit(3));
            """), status=3)
        self.assertEqual(report.processes, 2)
        self.assertGreater(report.cpu("app.main"), 0.9 * printed(report, "main"))
        self.assertGreater(report.cpu("app.threads"), 0.9 * printed(report, "worker"))
        self.assertLess(report.cpu("process"), report.kernel_ns)
        self.assertGreater(report.cpu("process"), 0.7 * report.kernel_ns)

    def test_a_module_has_its_own_time_alone(self):
        self.write("outer.js", "require('./inner.js')")
        self.write("inner.js", "require('./work.js').burn('inner', 40)")
        report = self.timed(*self.script("require('./outer.js')"))
        if MAJOR < 22:
            self.assertNotIn("require", report.rows)
            return
        modules = report.subjects("require")
        self.assertEqual(set(modules), {"./outer.js", "./inner.js", "./work.js", "fs"})
        self.assertGreater(modules["./inner.js"], 0.8 * printed(report, "inner"))
        self.assertEqual(sum(modules.values()), report.rows["require"]["wall_ns"])
        self.assertIn("./inner.js", [each["subject"] for each in report.worst("require")])

    def test_modules_that_fail_or_require_each_other(self):
        self.write("a.js", "require('./b.js')")
        self.write("b.js", "require('./a.js'); require('./b.js'); require('./' + 'x'.repeat(300))")
        report = self.unchanged(*self.script("""
            try { require("./a.js"); } catch (error) { console.log(error.code); }
            require("./work.js");
            """))
        if MAJOR >= 22:
            self.assertEqual(set(report.subjects("require")),
                             {"./a.js", "./b.js", "./" + "x" * 253, "./work.js", "fs"})


class Ends(NodeCase):
    def test_ctrl_c_and_sigterm_in_a_busy_loop(self):
        program = self.script("require('./work.js').burn('work', 30); for (;;);")
        for number in signal.SIGINT, signal.SIGTERM:
            report = self.signalled(number, *program)
            self.assertGreater(report.cpu("app.main"), 0.9 * printed(report, "work"))
            self.assertGreater(report.cpu("compile.parse"), 0)

    def test_a_compilation_that_a_signal_cuts_short_is_in_its_row(self):
        report = self.signalled(signal.SIGTERM, *self.script("""
            const text = `function f() {${"x = x + 1 * y;".repeat(1e7)}}`;
            text.indexOf("!");
            const before = parseInt(require("fs").readFileSync("/proc/thread-self/schedstat"));
            require("child_process").spawn("sh", ["-c", `sleep 0.3; echo before ${before}`],
              { stdio: "inherit" });
            for (;;) new (require("vm").Script)(text, { filename: `${Math.random()}` });
            """))
        self.assertLess(report.cpu("app.main"), printed(report, "before") + 30 * MS)
        self.assertGreater(report.cpu("process"), report.cpu("compile.parse"))
        self.assertEqual(report.worst("compile.parse")[0]["cpu_ns"],
                         report.rows["compile.parse"]["longest_ns"])

    def test_a_signal_that_is_handled_and_sent_again(self):
        self.signalled(signal.SIGINT, *self.script("""
            process.once("SIGINT", () => process.kill(process.pid, "SIGINT"));
            setInterval(() => {}, 1000);
            console.log("ready");
            """))

    def test_a_full_heap(self):
        report = self.timed("sh", "-c", 'ulimit -c 0; exec "$@"', "sh", NODE,
                            "--max-old-space-size=16", "-e", "for (let a = []; ; ) a = [a, {}]",
                            status=128 + signal.SIGABRT)
        self.assertGreater(report.rows["gc.full"]["count"], 0)

    def test_a_killed_child_is_declared(self):
        self.timed(NODE, "-e", """
            const child = require("child_process").spawn(process.execPath,
              ["-e", "console.log(); setInterval(() => {}, 1000)"]);
            child.stdout.on("data", () => child.kill("SIGKILL"));
            """, problems=["report-lost"])


class Host(NodeCase):
    def test_output_status_and_the_users_options(self):
        self.write("first.js", "console.log('first')")
        report = self.unchanged(*self.script("""
            console.log(process.env.NODE_OPTIONS, process.execArgv, Object.keys(require.cache));
            throw new Error("no");
            """), env={"NODE_OPTIONS": "--require ./first.js"})
        self.assertTrue(report.stdout.startswith("first\n"))
        self.assertEqual(sorted(os.listdir(self.dir)),
                         ["first.js", "main.js", "report.json", "tmp", "work.js"])

    def test_reasons(self):
        self.assert_refused("is not Node.js and started none", "true")
        self.assert_refused("--trace-event options of its own", NODE, "--trace-events-enabled",
                            "-e", "")
        self.assertTrue((self.dir / "node_trace.1.log").exists())

    @unittest.skipIf(MAJOR < 20, "no --env-file")
    def test_options_from_a_file(self):
        self.write("settings", "NODE_OPTIONS=--title=mine\n")
        report = self.timed(NODE, "--env-file=settings", "-p", "process.title")
        self.assertEqual(report.stdout, "mine\n")
        self.write("settings", "NODE_OPTIONS=--trace-events-enabled\n")
        (self.dir / "report.json").unlink()
        self.assert_refused("--trace-event options of its own", NODE, "--env-file=settings",
                            "-e", "")

    def test_a_trace_that_the_program_begins_is_its_own(self):
        report = self.timed(*self.script("""
            const { allocate, burn } = require("./work.js"), traces = require("trace_events");
            console.log(traces.getEnabledCategories());
            allocate();
            traces.createTracing({ categories: ["node.console", "v8"] }).enable();
            console.time("mine");
            gc();
            burn("later", 60);
            console.timeEnd("mine");
            """, "--expose-gc"), problems=["not-timed"])
        self.assertTrue(report.stdout.startswith("undefined\n"))
        events = json.loads((self.dir / "node_trace.1.log").read_text())["traceEvents"]
        self.assertLessEqual({"time::mine", "MajorGC"}, {event["name"] for event in events})
        self.assertGreater(report.rows["gc.scavenge"]["count"], 0)
        self.assertGreater(report.cpu("app.main"), 0.9 * printed(report, "later"))
        self.assertGreater(report.cpu("process"), 0.7 * report.kernel_ns)

    def test_behind_another_library_that_stands_in_for_the_clock(self):
        self.write("ahead.c", """
            #define _GNU_SOURCE
            #include <dlfcn.h>
            #include <time.h>
            int clock_gettime(clockid_t clock, struct timespec *now) {
                static int (*next)(clockid_t, struct timespec *);
                next = next ? next : dlsym(RTLD_NEXT, "clock_gettime");
                return next(clock, now) ? -1 : 0;
            }
            """)
        run(tool("cc"), "-shared", "-fPIC", "ahead.c", "-o", "ahead.so", "-ldl", cwd=self.dir)
        report = self.timed("sh", "-c", 'LD_PRELOAD=./ahead.so:$LD_PRELOAD exec "$@"', "sh",
                            *self.script("require('./work.js').burn('work', 40)"))
        self.assertEqual(report.stderr, "")
        self.assertGreater(report.cpu("app.main"), 0.9 * printed(report, "work"))
        self.assertGreater(report.cpu("compile.parse"), 0)

    def test_another_programs_system_calls_pass_even_before_any_constructor(self):
        self.write("other.c", """
            #define _GNU_SOURCE
            #include <errno.h>
            #include <fcntl.h>
            #include <sys/mman.h>
            #include <sys/syscall.h>
            #include <unistd.h>
            static void check(void) {
                long file = syscall(SYS_openat, AT_FDCWD, "pages", O_RDONLY);
                long page = syscall(SYS_mmap, 0L, 1L, PROT_READ, MAP_PRIVATE, file, 65536L);
                int is_refused = syscall(SYS_close, -1) == -1 && errno == EBADF;
                if (is_refused && syscall(SYS_gettid) == getpid())
                    syscall(SYS_write, 1, page, 3L);
            }
            __attribute__((section(".preinit_array"), used)) static void (*early)(void) = check;
            int main(void) { check(); }
            """)
        self.write("pages", "-" * 65536 + "ok\n")
        run(tool("cc"), "other.c", "-o", "other", cwd=self.dir)
        report = self.timed("sh", "-c", './other && exec "$@"', "sh", *self.script(""))
        self.assertEqual(report.stdout, "ok\nok\n")


if __name__ == "__main__":
    unittest.main()
