"""Jars, jmods, wildcards and manifests, through the launcher."""

import io
import os
import struct
import unittest
import zipfile
from unittest import mock

from assembler import Class, Method
from harness import Case, run, tool
from support import HERE, RTVM, compile_java, printing, program

MANIFEST = "META-INF/MANIFEST.MF"


def greeter(word, name="app/Main"):
    return {f"{name}.class": program(printing(word)).encode(name)}


CALLER = {"app/Main.class": program("aconst_null, invokestatic Helper.main:([Ljava/lang/String;)V")
          .encode("app/Main")}


class Pipe(io.BytesIO):
    """Where it cannot seek, zipfile writes data descriptors."""

    def seek(self, *_):
        raise OSError


def pack(files, method=zipfile.ZIP_DEFLATED, comment=b"", stream=io.BytesIO):
    output = stream()
    with zipfile.ZipFile(output, "w", method) as archive:
        archive.comment = comment
        for name, content in files.items():
            archive.writestr(name, content)
    return output.getvalue()


def pack_zip64(files):
    """Writes the central directory as if every size and offset had overflowed."""
    close = zipfile.ZipFile.close
    with mock.patch("zipfile.ZipFile.close", mock.patch("zipfile.ZIP64_LIMIT", 0)(close)):
        return pack(files)


def patched(archive, signature, offset, replacement):
    at = archive.index(signature) + offset
    return archive[:at] + replacement + archive[at + len(replacement):]


class ArchiveCase(Case):
    def save(self, name, content):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    def assert_prints(self, word, *arguments, **options):
        result = self.succeed(RTVM, *arguments, **options)
        self.assertEqual((result.stdout, result.stderr), (word + "\n", ""))

    def assert_refuses(self, words, *arguments):
        result = run(RTVM, *arguments)
        self.assertEqual((result.returncode, result.stdout), (1, ""), result.stderr)
        for word in words:
            self.assertIn(word, result.stderr)


class ClassPath(ArchiveCase):
    def test_every_layout_of_archive(self):
        files = {"first.txt": b"x" * 99, **greeter("found"), "empty/": b""}
        script = b"#!/bin/sh\nexec java -jar $0\n"
        layouts = {
            "deflated": pack(files),
            "stored": pack(files, zipfile.ZIP_STORED),
            "data descriptors": pack(files, stream=Pipe),
            "zip64": pack_zip64(files),
            "prefixed": script + pack(files),
            "prefixed zip64": script + pack_zip64(files),
            "longest comment": pack(files, comment=b"c" * 65535),
            "signature in comment": pack(files, comment=b"PK\5\6" + bytes(30)),
            "padded": pack(files) + bytes(512),
            "70,000 entries": pack({**{f"r/{n}": b"" for n in range(70000)}, **files}, 0),
            "jmod": b"JM\1\0" + pack({f"classes/{name}": data for name, data in files.items()}),
        }
        self.assertIn(b"PK\7\10", layouts["data descriptors"])
        self.assertIn(b"PK\6\6", layouts["zip64"])
        for layout, content in layouts.items():
            with self.subTest(layout):
                self.assert_prints("found", "-cp", self.save("a.jar", content), "app.Main")

    def test_a_class_that_spans_many_reads(self):
        class_ = program(printing("found"))
        class_.fields = [(0, "f" + os.urandom(20000).hex(), "I") for _ in range(5)]
        jar = self.save("a.jar", pack({"Big.class": class_.encode("Big")}))
        self.assert_prints("found", "-cp", jar, "Big")

    def test_the_first_item_wins_and_absent_ones_are_ignored(self):
        one, two = (self.save(f"{word}.jar", pack(greeter(word))) for word in ("one", "two"))
        empty = self.save("empty.jar", pack({}))
        self.assert_prints("two", "-cp", f"{self.dir}/no.jar:{empty}:{two}:{one}", "app.Main")

    def test_an_empty_item_is_the_current_folder(self):
        program(printing("here")).write(self.dir, "Main")
        self.assert_prints("here", "-cp", "no.jar:", "Main", cwd=self.dir)

    def test_a_boot_folder_finds_names_that_begin_alike(self):
        names = ["a", "a/A", "a-b/A", "ab", "ab/A", "b/A", "ü/A"]
        for name in names:
            Class().write(self.dir / "boot", name)
        result = self.succeed(RTVM, "-XX:+CompileAll", f"-Xbootclasspath/a:{self.dir}/boot", "-cp",
                              self.save("a.jar", pack({f"{name}.class": "" for name in names})))
        self.assertIn("7 classes, 0 methods, 0 failures", result.stdout)

    def test_a_wildcard_takes_the_jars_of_one_folder(self):
        self.save("lib/b.jar", pack(CALLER))
        self.save("lib/c.JAR", pack(greeter("jar", "Helper")))
        self.save("lib/a.zip", pack(greeter("zip", "Helper")))
        self.save("lib/a/a.jar", pack(greeter("nested", "Helper")))
        self.assert_prints("jar", "-cp", f"{self.dir}/lib/*", "app.Main")
        self.assert_prints("jar", "-cp", "*", "app.Main", cwd=self.dir / "lib")

    def test_a_multi_release_jar_gives_the_newest_class_that_suits(self):
        files = greeter("base")
        for release in 9, 11, 99:
            files[f"META-INF/versions/{release}/app/Main.class"], = greeter(release).values()
        for manifest, word in ("Multi-Release: true\n", "11"), ("Multi-Release: false\n", "base"):
            jar = self.save("a.jar", pack({MANIFEST: manifest, **files}))
            self.assert_prints(word, "-cp", jar, "app.Main")

    def test_a_name_past_the_basic_plane(self):
        surrogates = "p/\ud835\udc9c"
        jar = self.save("a.jar", pack({"p/\U0001d49c.class": Class([Method("return")])
                                       .encode(surrogates)}))
        self.assertIn("1 classes, 1 methods, 0 failures",
                      self.succeed(RTVM, "-XX:+CompileAll", "-cp", jar).stdout)

    def test_threads_read_one_jar_at_once(self):
        compile_java(self.dir, HERE / "ParallelLoad.java")
        jar = self.save("a.jar", pack({f"C{n}.class": Class().encode(f"C{n}") for n in range(800)}))
        self.assert_prints("800", f"-Xbootclasspath/a:{jar}", "-cp", self.dir, "ParallelLoad")


class Corruption(ArchiveCase):
    def test_each_kind_of_damage_is_named(self):
        good, stored = pack(greeter("x")), pack(greeter("x"), zipfile.ZIP_STORED)
        central, huge = b"PK\1\2", struct.pack("<I", 1 << 30)
        two = pack({**greeter("x"), "z": b""})
        damaged = {
            "the file is empty": b"",
            "truncated or not an archive": good[:-30],
            "does not point at a central directory": patched(good, central, 0, b"??"),
            "entry 2 of its central directory": b"????".join(two.rsplit(central, 1)),
            "local header is damaged": patched(good, b"PK\3\4", 0, b"??"),
            "compressed data is damaged": patched(good, b"Main.class", 10, b"\377"),
            "wrong length": patched(good, central, 24, b"\20\0"),
            "its CRC is": stored.replace(b"println", b"PRINTLN"),
            "encrypted": patched(good, central, 8, b"\1"),
            "compression method, 12": pack(greeter("x"), zipfile.ZIP_BZIP2),
            "does not fit its packed size": patched(good, central, 24, huge),
            "past the end": patched(good, central, 20, huge),
        }
        for cause, content in damaged.items():
            with self.subTest(cause):
                self.assert_refuses(["bad.jar", cause], "-cp", self.save("bad.jar", content),
                                    "app.Main")

    def test_a_class_file_over_the_limit_is_not_read(self):
        os.truncate(self.save("Main.class", b""), 300 << 20)
        self.assert_refuses(["over the limit of 256 MiB"], "-cp", self.dir, "Main")

    def test_a_corrupt_archive_that_is_not_needed_gets_a_warning(self):
        bad, good = self.save("bad.jar", b"<html>"), self.save("good.jar", pack(greeter("ran")))
        os.mkfifo(self.dir / "fifo")
        result = self.succeed(RTVM, "-cp", f"{bad}:{self.dir}/fifo:{good}", "app.Main")
        self.assertEqual(result.stdout, "ran\n")
        self.assertRegex(result.stderr, "bad.jar: .*not an archive\n.*fifo: .*regular file")


class Manifest(ArchiveCase):
    def test_as_people_write_it(self):
        manifests = {
            "plain": b"Manifest-Version: 1.0\nMain-Class: app.Main\n",
            "CRLF": b"Manifest-Version: 1.0\r\nMain-Class: app.Main\r\n\r\n",
            "CR": b"Manifest-Version: 1.0\rMain-Class: app.Main\r",
            "BOM": b"\xef\xbb\xbfMain-Class: app.Main\n",
            "letter case": b"main-CLASS: app.Main\n",
            "continued": b"Main-Class: ap\r\n p.M\r\n ain\r\n",
            "no last newline": b"Main-Class: app.Main",
            "blanks": b"\nManifest-Version: 1.0\n\nMain-Class:app/Main \t\n",
            "entry sections": b"Main-Class: app.Main\n\nName: x\nMain-Class: other\n",
        }
        for style, manifest in manifests.items():
            with self.subTest(style):
                name = MANIFEST.lower() if style == "letter case" else MANIFEST
                jar = self.save("a.jar", pack({name: manifest, **greeter("ran")}))
                self.assert_prints("ran", "-jar", jar)

    def test_class_path_counts_from_the_real_jar_and_may_form_a_cycle(self):
        self.save("app/a.jar", pack({MANIFEST: "Main-Class: app.Main\nClass-Path: no.jar  my%20l\n"
                                     " ib/b.jar\n", **CALLER}))
        self.save("app/my lib/b.jar", pack({MANIFEST: "Class-Path: ../a.jar classes/\n"}))
        program(printing("helped")).write(self.dir / "app/my lib/classes", "Helper")
        link = self.dir / "link.jar"
        link.symlink_to("app/a.jar")
        self.assertEqual(self.succeed(tool("java"), "-jar", link).stdout, "helped\n")
        self.assert_prints("helped", "-jar", link)
        self.assert_prints("helped", "-cp", link, "app.Main")

    def test_errors(self):
        self.assert_refuses(["Error: Unable to access jarfile no.jar"], "-jar", "no.jar")
        for words, content in [
                (["Error: Invalid or corrupt jarfile", "not an archive"], b"text"),
                (["no main manifest attribute, in"], pack(greeter("x"))),
                (["UTF-16"], pack({MANIFEST: "Main-Class: A\n".encode("utf-16")})),
                (['no colon: "Main-Class A"'], pack({MANIFEST: "Main-Class A\n"})),
                (["Could not find or load main class A"], pack({MANIFEST: "Main-Class: A\n"}))]:
            with self.subTest(words):
                self.assert_refuses(words, "-jar", self.save("a.jar", content))


if __name__ == "__main__":
    unittest.main()
