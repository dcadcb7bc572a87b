"""Programs are compiled against the JDK and run against our library, so the two must agree."""

import struct
import unittest
import zipfile
from collections import namedtuple
from functools import cache
from pathlib import Path

from both_vms import CLASS_LIBRARY
from harness import installed, tool

PUBLIC, PROTECTED, STATIC, FINAL = 0x1, 0x4, 0x8, 0x10
INTERFACE, ABSTRACT, SYNTHETIC = 0x200, 0x400, 0x1000
UTF8, LONG, DOUBLE, CLASS, STRING = 1, 5, 6, 7, 8
CONSTANT_SIZES = {3: 4, 4: 4, 5: 8, 6: 8, 7: 2, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3, 16: 2,
                  17: 4, 18: 4, 19: 2, 20: 2}

# Public only so that java.lang.Class can reach it.
NOT_IN_THE_JDK = {"java/lang/reflect/Members"}

Class = namedtuple("Class", "flags supertypes members mentions")
Member = namedtuple("Member", "flags constant")


class ClassReader:
    def __init__(self, data):
        self.data = data
        self.at = 8
        self.pool = {}

    def take(self, count):
        self.at += count
        return self.data[self.at - count:self.at]

    def number(self, size=2):
        return int.from_bytes(self.take(size), "big")

    def constant(self, index):
        tag, body = self.pool[index]
        if tag in (CLASS, STRING):
            return self.constant(*struct.unpack(">H", body))
        return body.decode(errors="replace") if tag == UTF8 else body

    def member(self):
        flags, name, descriptor = self.number(), self.number(), self.number()
        attributes = {self.constant(self.number()): self.take(self.number(4))
                      for _ in range(self.number())}
        value = attributes.get("ConstantValue")
        return (f"{self.constant(name)} {self.constant(descriptor)}",
                Member(flags, value and self.constant(*struct.unpack(">H", value))))

    def read(self):
        count, index = self.number(), 1
        while index < count:
            tag = self.number(1)
            self.pool[index] = tag, self.take(CONSTANT_SIZES.get(tag) or self.number())
            index += 2 if tag in (LONG, DOUBLE) else 1
        flags, _, parent = self.number(), self.number(), self.number()
        supertypes = [parent, *(self.number() for _ in range(self.number()))]
        members = [self.member() for _fields_then_methods in range(2)
                   for _ in range(self.number())]
        return Class(flags, [self.constant(index) for index in supertypes if index], dict(members),
                     {self.constant(index) for index in self.pool if self.pool[index][0] == CLASS})


@cache
def our_classes():
    return {str(path.relative_to(CLASS_LIBRARY).with_suffix("")):
            ClassReader(path.read_bytes()).read() for path in CLASS_LIBRARY.rglob("*.class")}


@cache
def java_base():
    path = Path(tool("javac")).resolve().parent.parent / "jmods/java.base.jmod"
    return zipfile.ZipFile(installed(path))


@cache
def jdk_class(name):
    try:
        return ClassReader(java_base().read(f"classes/{name}.class")).read()
    except KeyError:
        return None


def ancestry(name, find):
    """The class and all its supertypes, the superclasses first."""
    return [name, *(ancestor for parent in find(name).supertypes
                    for ancestor in ancestry(parent, find))]


@cache
def public_classes():
    return {name: ours for name, ours in our_classes().items()
            if name.startswith("java/") and name not in NOT_IN_THE_JDK
            and ours.flags & our_classes()[name.split("$")[0]].flags & PUBLIC}


def member_faults(name, signature, ours):
    theirs = next((jdk_class(owner).members[signature] for owner in ancestry(name, jdk_class)
                   if signature in jdk_class(owner).members), None)
    if theirs is None or not theirs.flags & (PUBLIC | PROTECTED):
        return ["is not in the JDK"]
    checks = {"differs in being static": (ours.flags ^ theirs.flags) & STATIC,
              "is less accessible": theirs.flags & ~ours.flags & PUBLIC,
              "lacks the JDK's body": ours.flags & ~theirs.flags & ABSTRACT,
              "cannot be overridden": ours.flags & ~theirs.flags & FINAL and "(" in signature,
              "has another value": theirs.constant not in (None, ours.constant)}
    return [fault for fault, found in checks.items() if found]


class Api(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.assertIn("java/util/HashMap", public_classes())

    def test_public_classes_are_of_the_jdks_kind(self):
        faults = [name for name, ours in public_classes().items() if not jdk_class(name)
                  or (ours.flags ^ jdk_class(name).flags) & INTERFACE
                  or ours.flags & ~jdk_class(name).flags & (FINAL | ABSTRACT)]
        self.assertEqual(faults, [])

    def test_public_classes_have_the_jdks_public_supertypes(self):
        faults = {name: set(ancestry(name, jdk_class)) - set(ancestry(name, our_classes().get))
                  for name in public_classes()}
        self.assertEqual([f"{name}: {supertype}" for name, supertypes in faults.items()
                          for supertype in supertypes if supertype in public_classes()], [])

    def test_public_members_match_the_jdks(self):
        self.assertEqual([f"{name}.{signature} {fault}" for name, ours in public_classes().items()
                          for signature, member in ours.members.items()
                          if member.flags & (PUBLIC | PROTECTED) and not member.flags & SYNTHETIC
                          for fault in member_faults(name, signature, member)], [])

    def test_the_library_needs_no_class_that_it_lacks(self):
        """javac would take a missing class from the JDK. The VM stands in for java.lang.invoke."""
        mentioned = {name.lstrip("[").removeprefix("L").removesuffix(";")
                     for ours in our_classes().values() for name in ours.mentions}
        self.assertEqual([name for name in mentioned if "/" in name and name not in our_classes()
                          and not name.startswith("java/lang/invoke/")], [])


if __name__ == "__main__":
    unittest.main()
