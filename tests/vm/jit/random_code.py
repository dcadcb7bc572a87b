"""Seeded random methods that are legal, but unlike anything that javac writes.

Their blocks jump to one another at will, so loops have several entries; values stay on the stack
across jumps, calls and allocations; handlers overlap; subroutines and wide locals are common.
A type is the letter of its instructions, where `a` is an int[].
"""

import random

from assembler import Class, Method

DESCRIPTORS = {"i": "I", "l": "J", "f": "F", "d": "D", "a": "[I"}
TYPES = "iiiillfdaa"
UPPER_HALF = "-"
SHUFFLES = {"pop": (1, ""), "pop2": (2, ""), "dup": (1, "00"), "dup_x1": (2, "101"),
            "dup_x2": (3, "2012"), "dup2": (2, "0101"), "dup2_x1": (3, "12012"),
            "dup2_x2": (4, "230123"), "swap": (2, "10")}
CONDITIONS = ["eq", "ne", "lt", "ge", "gt", "le"]
FUEL = 25


def slots(types):
    return [slot for type_ in types for slot in ([type_, UPPER_HALF] if type_ in "ld" else [type_])]


def is_whole(entries):
    return entries == slots(slot for slot in entries if slot != UPPER_HALF)


def signature(parameters, result):
    return f"({''.join(DESCRIPTORS[type_] for type_ in parameters)}){DESCRIPTORS[result]}"


class Writer:
    """Writes one method. `callees` are the (name, parameters, result) of earlier ones."""

    def __init__(self, chance, parameters, callees):
        self.chance, self.callees = chance, callees
        self.words, self.stack, self.variables = [], [], []
        self.next_local = self.labels = 0
        self.has_subroutine = False
        for type_ in parameters:
            self.declare(type_)

    def emit(self, *statements):
        self.words += statements

    def label(self):
        self.labels += 1
        return f"L{self.labels}"

    def declare(self, type_):
        self.variables.append((type_, self.next_local))
        self.next_local += len(slots(type_))

    def access(self, operation, type_, index):
        self.emit(f"{'wide ' * (index > 255)}{type_}{operation} {index}")

    def variable(self, type_):
        indexes = [index for each, index in self.variables if each == type_]
        return self.chance.choice(indexes) if indexes else None

    def constant(self, type_):
        if type_ == "a":
            self.emit(f"bipush {self.chance.randrange(6, 12)}", "newarray 10")
            return
        self.emit(self.chance.choice([f"bipush {self.chance.randrange(256)}", "iconst_1",
                                      "iconst_3", f"ldc_w {self.chance.getrandbits(32)}"]))
        if type_ != "i":
            self.emit(f"i2{type_}")

    def element(self, depth):
        self.value("a", depth)
        self.value("i", depth)
        if self.chance.random() < 0.97:
            self.emit("iconst_5", "iand")

    def value(self, type_, depth=2):
        """Pushes a value, without telling `self.stack`."""
        roll = self.chance.random() if depth else self.chance.random() * 0.45
        callees = [callee for callee in self.callees if callee[2] == type_]
        if roll < 0.37 and self.variable(type_) is not None:
            self.access("load", type_, self.variable(type_))
        elif roll < 0.45:
            self.constant(type_)
        elif roll < 0.55 and callees:
            name, parameters, _ = self.chance.choice(callees)
            for parameter in parameters:
                self.value(parameter, 0)
            self.emit(f"invokestatic This.{name}:{signature(parameters, type_)}")
        elif roll < 0.65 or type_ == "a":
            self.choice(type_, depth - 1)
        elif roll < 0.75:
            self.conversion(type_, depth - 1)
        else:
            self.value(type_, depth - 1)
            self.combine(type_, depth - 1)

    def choice(self, type_, depth):
        other, done = self.label(), self.label()
        self.jump_if(other)
        self.value(type_, depth)
        self.emit(f"goto {done}", f"{other}:")
        self.value(type_, depth)
        self.emit(f"{done}:")

    def conversion(self, type_, depth):
        source = self.chance.choice("ilfd")
        if source == type_ == "i":
            self.element(depth)
            self.emit("iaload")
            return
        self.value(source, depth)
        self.emit(f"{source}neg" if source == type_ else f"{source}2{type_}")
        if type_ == "i" and self.chance.random() < 0.3:
            self.emit(self.chance.choice(["i2b", "i2c", "i2s"]))

    def combine(self, type_, depth):
        bitwise = ["and", "or", "xor", "shl", "shr", "ushr"] if type_ in "il" else []
        operation = self.chance.choice(["add", "add", "sub", "mul", "div", "rem"] + bitwise)
        self.value("i" if "sh" in operation else type_, depth)
        if operation in ("div", "rem") and bitwise and self.chance.random() < 0.8:
            self.emit(f"{type_}const_1", f"{type_}or")
        self.emit(type_ + operation)

    def jump_if(self, target):
        type_ = self.chance.choice(TYPES)
        condition = self.chance.choice(CONDITIONS[:2] if type_ == "a" else CONDITIONS)
        self.value(type_, 0)
        self.value(type_, 0)
        if type_ in "ia":
            self.emit(f"if_{type_}cmp{condition} {target}")
        else:
            self.emit(f"{type_}cmp{'' if type_ == 'l' else self.chance.choice('lg')}",
                      f"if{condition} {target}")

    def top(self):
        return self.stack[-2] if self.stack[-1] == UPPER_HALF else self.stack[-1]

    def store(self):
        type_ = self.top()
        del self.stack[-len(slots(type_)):]
        self.access("store", type_, self.variable(type_))

    def shuffle(self):
        name = self.chance.choice(list(SHUFFLES))
        taken, order = SHUFFLES[name]
        entries = self.stack[-taken:]
        moved = 2 if "2" in name.split("_")[0] else 1
        if len(entries) == taken and is_whole(entries[:-moved]) and is_whole(entries[-moved:]):
            self.stack[-taken:] = [entries[int(digit)] for digit in order]
            self.emit(name)

    def statement(self):
        roll = self.chance.random()
        if roll < 0.1:
            self.emit(f"wide iinc {self.variable('i')} {self.chance.choice([1, 1, -1, 300])}")
        elif roll < 0.2:
            self.element(1)
            self.value("i")
            self.emit("iastore")
        elif roll < 0.25 and not self.stack and self.has_subroutine:
            self.emit("jsr subroutine")
        elif roll < 0.55 or not self.stack:
            type_ = self.chance.choice(TYPES)
            self.value(type_)
            self.stack += slots(type_)
        elif roll < 0.8:
            self.shuffle()
        else:
            self.store()

    def reshape(self, shape):
        while self.stack != shape[:len(self.stack)]:
            self.store()
        for type_ in shape[len(self.stack):]:
            if type_ != UPPER_HALF:
                self.value(type_, 1)

    def leave(self, shapes):
        shape = self.chance.choice(shapes)
        targets = [f"B{number}" for number, each in enumerate(shapes) if each == shape]
        self.reshape(shape)
        roll = self.chance.random()
        if roll < 0.25:
            keys = sorted(self.chance.sample(range(-3, self.chance.choice([9, 300])), 7))
            self.value("i")
            self.emit("bipush 11", "irem", f"lookupswitch {targets[0]} " + " ".join(
                f"{key}={self.chance.choice(targets)}" for key in keys))
            return
        if roll < 0.8:
            self.jump_if(self.chance.choice(targets))
        self.emit(f"goto {self.chance.choice(targets)}")

    def finish(self):
        """Returns a hash of all variables."""
        self.emit("finish: lconst_0")
        for type_, index in self.chance.sample(self.variables, len(self.variables) * 3 // 4):
            self.emit("ldc2_w 31L", "lmul")
            self.access("load", type_, index)
            self.emit(*{"a": ["iconst_1", "iaload", "i2l"], "l": []}.get(type_, [f"{type_}2l"]),
                      "ladd")
        self.emit("lreturn")

    def block(self, number, shapes, fuel):
        self.stack = list(shapes[number])
        fuelled = self.label()
        self.emit(f"B{number}: iinc {fuel} 255", f"iload {fuel}", f"ifgt {fuelled}")
        self.reshape([])
        self.emit("goto finish", f"{fuelled}:")
        self.stack = list(shapes[number])
        self.emit(f"S{number}: nop")
        for _ in range(self.chance.randrange(10)):
            self.statement()
        self.leave(shapes)
        self.emit(f"E{number}:")

    def handlers(self, shapes):
        for number in range(self.chance.randrange(5)):
            first, last = sorted(self.chance.choices(range(len(shapes)), k=2))
            caught = self.chance.choice(["", "java/lang/ArithmeticException",
                                         "java/lang/IndexOutOfBoundsException"])
            self.emit(f"catch S{first} E{last} H{number} {caught}", f"H{number}: pop")
            self.stack = []
            self.leave(shapes)

    def tangle(self):
        fuel, address = self.next_local, self.next_local + 1
        self.next_local += self.chance.choice([2, 2, 235])
        self.emit(f"bipush {FUEL}", f"istore {fuel}")
        for type_ in [*DESCRIPTORS, *self.chance.choices(TYPES, k=self.chance.randrange(25))]:
            self.value(type_, 0)
            self.declare(type_)
            self.access("store", *self.variables[-1])

        kinds = [[]] + [slots(self.chance.choices(TYPES, k=length)) for length in (1, 3)]
        shapes = [[]] + self.chance.choices(kinds, k=self.chance.randrange(1, 9))
        self.has_subroutine = self.chance.random() < 0.3
        for number in range(len(shapes)):
            self.block(number, shapes, fuel)
        self.handlers(shapes)
        self.emit(f"subroutine: astore {address}")
        self.value("i")
        self.access("store", "i", self.variable("i"))
        self.emit(f"ret {address}")
        self.finish()

    def method(self, name, descriptor):
        return Method(",".join(self.words), name, descriptor, stack=80, locals=self.next_local + 1)


def random_class(seed, count):
    """A class with the methods `long m0(int, long, double)` and so on, and what they call."""
    chance = random.Random(seed)
    methods, callees = [], []
    for number in range(12):
        parameters = chance.choices(chance.choice([TYPES, "fdd"]), k=chance.choice([1, 2, 3, 12]))
        result = chance.choice(TYPES)
        writer = Writer(chance, parameters, callees[-4:])
        if chance.random() < 0.5:
            writer.value(parameters[0], 1)
            writer.access("store", parameters[0], 0)
        writer.value(result)
        writer.emit(f"{result}return")
        methods.append(writer.method(f"f{number}", signature(parameters, result)))
        callees.append((f"f{number}", parameters, result))
    for number in range(count):
        writer = Writer(chance, "ild", callees)
        writer.tangle()
        methods.append(writer.method(f"m{number}", "(IJD)J"))
    return Class(methods, version=49)
