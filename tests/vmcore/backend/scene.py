"""Runs host.c, which plays the same scene to every back end."""

from harness import BUILD, Case

FOLDER = BUILD / "tests/vmcore/backend"
HOST = FOLDER / "host"


class SceneCase(Case):
    def play(self, *backends, **env):
        """The lines that the host and its profiler print."""
        result = self.succeed(HOST, *backends, env=env, input="")
        self.assertEqual(result.stderr, "")
        return result.stdout.splitlines()
