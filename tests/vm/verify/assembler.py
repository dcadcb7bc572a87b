"""Writes class files, legal or not, from text.

Code is a list of statements with commas between. A statement is an instruction, a label (`done:`),
`bytes 1 2 3`, `catch START END HANDLER [CLASS]`, or `frame LOCALS | STACK`, which declares the
stack map frame of the next instruction. A member is written `Owner.name:descriptor`, with a
leading `*` if the owner is an interface; the owner `This` is the class itself.
"""

import re
import struct
from dataclasses import dataclass, field

from harness import SOURCE

PUBLIC, PRIVATE, PROTECTED, STATIC, FINAL, SYNCHRONIZED, VOLATILE, TRANSIENT = (
    1 << bit for bit in range(8))
NATIVE, INTERFACE, ABSTRACT, STRICT, SYNTHETIC, ANNOTATION, ENUM = (
    1 << bit for bit in range(8, 15))
SUPER, BRIDGE = SYNCHRONIZED, VOLATILE
OBJECT = "java/lang/Object"

OPCODES = {name: (number, int(length)) for number, (name, length) in enumerate(re.findall(
    r"X\(\w+, (\w+), (\d)\)", (SOURCE / "src/vm/classfile/opcodes.h").read_text()))}
PLAIN_TYPES = ["top", "int", "float", "double", "long", "null", "this?"]


def u2(*values):
    return b"".join(struct.pack(">H", value & 0xffff) for value in values)


def u4(*values):
    return b"".join(struct.pack(">I", value & 0xffffffff) for value in values)


def table(items):
    return u2(len(items)) + b"".join(items)


class Pool:
    def __init__(self, this):
        self.this = this
        self.indexes = {}
        self.count = 1

    def add(self, entry):
        if entry not in self.indexes:
            self.indexes[entry] = self.count
            self.count += 2 if entry[0] in (5, 6) else 1
        return self.indexes[entry]

    def text(self, text):
        text = re.sub(r"(^|(?<=L))This(?=;|$)", self.this, text)
        encoded = text.encode("utf-8", "surrogatepass")
        return self.add(b"\1" + u2(len(encoded)) + encoded)

    def type(self, name):
        return self.add(b"\7" + u2(self.text(name)))

    def name_and_type(self, name, descriptor):
        return self.add(b"\14" + u2(self.text(name), self.text(descriptor)))

    def member(self, text):
        star, owner, name, descriptor = re.fullmatch(r"(\*?)(.*?)\.(.*):(.*)", text).groups()
        tag = 11 if star else 10 if descriptor.startswith("(") else 9
        return self.add(bytes([tag]) + u2(self.type(owner), self.name_and_type(name, descriptor)))

    def handle(self, kind, member):
        return self.add(bytes([15, kind]) + u2(self.member(member)))

    def constant(self, word):
        if word.startswith("#"):
            return int(word[1:])
        if word.startswith('"'):
            return self.add(b"\10" + u2(self.text(word.strip('"'))))
        if re.fullmatch(r"\d+L", word):
            return self.add(b"\5" + struct.pack(">q", int(word[:-1])))
        if word.isdigit():
            return self.add(b"\3" + u4(int(word)))
        return self.member(word) if ":" in word else self.type(word)

    def attribute(self, name, body):
        return u2(self.text(name)) + u4(len(body)) + body


class Code:
    def __init__(self, pool, text):
        self.pool = pool
        self.labels = {}
        for _ in range(2):  # The first pass only places the labels.
            self.bytes, self.handlers, self.frames = bytearray(), [], []
            for statement in filter(None, map(str.split, text.split(","))):
                self.add(*statement)

    def offset(self, word):
        return int(word) if re.fullmatch(r"-?\d+", word) else self.labels.get(word, 0)

    def add(self, word, *operands):
        if word.endswith(":"):
            self.labels[word[:-1]] = len(self.bytes)
            if operands:
                self.add(*operands)
        elif word == "bytes":
            self.bytes += bytes(map(int, operands))
        elif word == "catch":
            caught = self.pool.type(operands[3]) if operands[3:] else 0
            self.handlers.append(u2(*map(self.offset, operands[:3]), caught))
        elif word == "frame":
            locals_, _, stack = " ".join(operands).partition("|")
            self.frames.append((len(self.bytes), self.types(locals_) + self.types(stack)))
        else:
            self.bytes += bytes([OPCODES[word][0]]) + self.operands(word, operands)

    def operands(self, name, words):
        size = OPCODES[name][1] - 1
        if name.endswith("switch"):
            return self.switch(name, words)
        if name == "wide":
            return bytes([OPCODES[words[0]][0]]) + u2(*map(int, words[1:]))
        if name.startswith(("if", "goto", "jsr")):
            return u4(self.offset(words[0]) - len(self.bytes))[-size:]
        if re.match(r"ldc|get|put|invoke|a?new$|anewarray|check|instance|multi", name):
            index = u2(self.pool.constant(words[0]))[-size:]
            return (index + bytes(map(int, words[1:]))).ljust(size, b"\0")
        return bytes(map(int, words))

    def switch(self, name, words):
        """The operands are the default and then the cases, each as KEY=LABEL."""
        here = len(self.bytes)
        cases = [(int(key), self.offset(label) - here)
                 for key, label in (word.split("=") for word in words[1:])]
        head = bytes(3 - here % 4) + u4(self.offset(words[0]) - here)
        if name == "tableswitch":
            return head + u4(cases[0][0], cases[-1][0], *(jump for _, jump in cases))
        return head + u4(len(cases), *(value for case in cases for value in case))

    def types(self, words):
        """A type is one of PLAIN_TYPES, a class, or `LABEL?` for the object of that `new`."""
        return table([bytes([PLAIN_TYPES.index(word)]) if word in PLAIN_TYPES
                      else b"\10" + u2(self.offset(word[:-1])) if word.endswith("?")
                      else b"\7" + u2(self.pool.type(word)) for word in words.split()])

    def stack_map(self):
        offsets = [-1] + [offset for offset, _ in self.frames]
        return table([b"\377" + u2(offset - before - 1) + types
                      for before, (offset, types) in zip(offsets, self.frames)])


@dataclass
class Method:
    code: str = None
    name: str = "m"
    descriptor: str = "()V"
    flags: int = PUBLIC | STATIC
    stack: int = 6
    locals: int = 6
    stack_map: bytes = None
    attributes: callable = lambda pool: []

    def encode(self, pool, version):
        head = u2(self.flags, pool.text(self.name), pool.text(self.descriptor))
        if self.code is None:
            return head + table(self.attributes(pool))
        code = Code(pool, self.code)
        frames = self.stack_map or (code.frames and version >= 50 and code.stack_map())
        body = (u2(self.stack, self.locals) + u4(len(code.bytes)) + code.bytes
                + table(code.handlers)
                + table([pool.attribute("StackMapTable", frames)] if frames else []))
        return head + table([pool.attribute("Code", body), *self.attributes(pool)])


@dataclass
class Class:
    methods: list = field(default_factory=list)
    fields: list = field(default_factory=list)  # Of (flags, name, descriptor).
    flags: int = PUBLIC | SUPER
    parent: str = OBJECT
    interfaces: list = field(default_factory=list)
    version: int = 61
    attributes: callable = lambda pool: []
    constants: callable = lambda pool: None  # Adds pool entries that nothing uses.

    def encode(self, name):
        pool = Pool(name)
        body = (u2(self.flags, pool.type(name), pool.type(self.parent))
                + table([u2(pool.type(interface)) for interface in self.interfaces])
                + table([u2(flags, pool.text(member), pool.text(descriptor), 0)
                         for flags, member, descriptor in self.fields])
                + table([method.encode(pool, self.version) for method in self.methods])
                + table(self.attributes(pool)))
        self.constants(pool)
        return u4(0xcafebabe) + u2(0, self.version, pool.count) + b"".join(pool.indexes) + body

    def write(self, folder, name):
        path = folder / f"{name}.class"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.encode(name))
        return path
