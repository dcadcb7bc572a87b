"""`run --node`, against V8's own accounts and the kernel's. RT_NODE names the Node."""

import json
import os
import re
import signal
import unittest

from harness import run, tool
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
            gc();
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


class Ends(NodeCase):
    def test_ctrl_c_and_sigterm_in_a_busy_loop(self):
        program = self.script("require('./work.js').burn('work', 30); for (;;);")
        for number in signal.SIGINT, signal.SIGTERM:
            report = self.signalled(number, *program)
            self.assertGreater(report.cpu("app.main"), 0.9 * printed(report, "work"))
            self.assertGreater(report.cpu("compile.parse"), 0)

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
        if MAJOR >= 20:
            self.write("settings", "NODE_OPTIONS=--title=mine\n")
            result = self.assert_refused("its --env-file sets NODE_OPTIONS", NODE,
                                         "--env-file=settings", "-p", "process.title")
            self.assertEqual(result.stdout, "mine\n")


if __name__ == "__main__":
    unittest.main()
