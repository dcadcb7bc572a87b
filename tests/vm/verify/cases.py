"""Classes with one flaw each, or with none where one might be suspected.

CASES maps a name to a class, the error that it must get (or OK), and words of the message.
"""

from assembler import (ABSTRACT, ANNOTATION, BRIDGE, ENUM, FINAL, INTERFACE, NATIVE, OBJECT,
                       PRIVATE, PROTECTED, PUBLIC, STATIC, STRICT, SUPER, SYNCHRONIZED, TRANSIENT,
                       VOLATILE, Class, Method, u2)

OK, VERIFY, FORMAT = "ok", "java.lang.VerifyError", "java.lang.ClassFormatError"
CASES = {}

# The classes that the cases refer to.
SUPER_CALL = f"invokespecial {OBJECT}.<init>:()V"
SUPPORT = {
    "other/Base": Class(fields=[(PROTECTED, "f", "I")], methods=[
        Method(f"aload_0, {SUPER_CALL}, return", "<init>", flags=PROTECTED),
        Method("return", "guarded", flags=PROTECTED)]),
    "Left": Class(parent="other/Base"),
    "Right": Class(parent="other/Base"),
    "Upper": Class(flags=PUBLIC | INTERFACE | ABSTRACT, methods=[Method("return", flags=PUBLIC)]),
    "Lower": Class(flags=PUBLIC | INTERFACE | ABSTRACT, interfaces=["Upper"]),
}


def case(name, verdict, words, class_):
    assert name not in CASES, name
    CASES[name] = (class_, verdict, words)


def code(name, words, text, descriptor="()V", versions=(61, 49), verdict=VERIFY, of=None, **method):
    """A method, for the type checker and for inference. No words means that it is legal."""
    method.update(code=text, descriptor=descriptor)
    method["name"] = method.pop("called", "m")
    for version in versions:
        case(f"{name}{version}", verdict if words else OK, words or "",
             Class([Method(**method)], version=version, **(of or {})))


def constructor(name, words, text, descriptor="()V", **options):
    code(name, words, text, descriptor, called="<init>", flags=PUBLIC, **options)


NEW, OLD = (61,), (49,)

# The operand stack and the locals.
code("Underflow", "underflow", "pop, return")
code("Overflow", "overflow", "iconst_0, iconst_0, return", stack=1)
code("WideOverflow", "overflow", "lconst_0, return", stack=1)
code("DupOverflow", "overflow", "iconst_0, dup, return", stack=1)
code("AddFloat", "expected int, found float", "iconst_0, fconst_0, iadd, return")
code("AddLong", "expected int, found long", "lconst_0, iadd, return")
code("IntsAsLong", "expected long, found int", "iconst_0, iconst_0, lneg, return")
code("ShiftByLong", "expected int", "lconst_0, lconst_0, lshl, return")
code("IntAsReference", "expected a reference", "iconst_0, astore_0, return")
code("PopHalf", "half of a long", "lconst_0, pop, return")
code("Pop2AcrossLong", "half of a long", "lconst_0, iconst_0, pop2, return")
code("SwapHalves", "half of a long", "dconst_0, swap, return")
code("DupIntoLong", "half of a long", "lconst_0, iconst_0, dup_x1, return")
code("DupBelowLong", None, "lconst_0, fconst_0, dup_x2, fneg, pop, lneg, pop2, freturn", "()F")
code("Dup2BelowTwo", None, "iconst_0, fconst_0, dconst_0, dup2_x2, pop2, fneg, pop, ineg, pop,"
     "dreturn", "()D")
code("Swap", None, "iconst_0, fconst_0, swap, ireturn", "()I")
code("UnsetLocal", "local variable 1", "iload_1, return")
code("LocalOfOtherType", "expected int, found float", "iload_0, return", "(F)V")
code("IncrementReference", "expected int", "iinc 0 1, return", "([I)V")
code("SecondHalf", "local variable 1", "iload_1, return", "(J)V")
code("BrokenLong", "expected long", "iconst_0, istore_1, lload_0, return", "(J)V")
code("LocalPastEnd", "Illegal local variable number", "iconst_0, istore 6, return")
code("LongPastEnd", "Illegal local variable number", "lconst_0, lstore 5, return")
code("WideLocals", None, "iconst_0, wide istore 900, wide iinc 900 500, wide iload 900, ireturn",
     "()I", locals=901)
code("ArgumentsPastEnd", "can't fit", "return", "(JJ)V", locals=3, verdict=FORMAT)

# The shape of the code.
code("UnknownOpcode", "Bad instruction", "bytes 203, return")
code("CutOff", "ends inside", "bytes 17 0")
code("WideNop", "Bad wide", "bytes 196 0 0 0, return")
code("FallsOffEnd", "falls through code end", "nop")
code("JumpOutside", "Illegal target", "goto 100")
code("JumpBeforeStart", "Illegal target", "goto_w -4")
code("JumpIntoOperand", "Illegal target", "sipush 0 0, pop, goto 1")
code("Switches", None, "iload_0, tableswitch a 1=a 2=b, a: frame int, iload_0,"
     "lookupswitch b -5=a 9=b, b: frame int, return", "(I)V")
code("UnsortedKeys", "ascending", "iconst_0, lookupswitch a 2=a 1=a, a: frame, return")
code("ReversedTable", "low key", "iconst_0, tableswitch a 2=a 1=a, a: frame, return")
code("HugeTable", "ends inside", "iconst_0, tableswitch a -2147483648=a 2147483647=a, a: return")
code("DeadNonsense", None, "return, iadd, return", versions=OLD)
code("DeadWithoutFrame", "Expecting a stackmap frame", "return, return", versions=NEW)
code("DeadWithFrame", None, "return, frame | java/lang/Throwable, athrow", versions=NEW)

# Constants and calls.
code("PoolPastEnd", "constant pool entry 999", "ldc_w #999, return")
code("LdcOfText", "constant pool entry 1", "ldc #1, return")
code("LdcOfLong", "constant pool", "ldc 1L, return")
code("Ldc2OfInt", "constant pool", "ldc2_w 1, return")
code("LdcOfClass", None, "ldc This, areturn", "()Ljava/lang/Class;")
code("LdcOfClassTooEarly", "constant pool", "ldc This, return", versions=(48,))
code("CallOfField", "constant pool", "invokestatic This.f:I, return")
code("CallOfInit", "internal method", "aconst_null, invokevirtual This.<init>:()V, return")
code("WrongArgument", "found java.lang.String", 'ldc "s", invokestatic This.n:(LLeft;)V, return')
code("WrongReceiver", "expected Left, found Right", "aload_0, invokevirtual Left.n:()V, return",
     "(LRight;)V")
code("WrongFieldHolder", "expected Left", "aload_0, getfield Left.g:I, return", "(LRight;)V")
code("WrongFieldValue", "expected long", "iconst_0, putstatic This.g:J, return")
code("AnythingIsAnInterface", None, 'ldc "s", invokeinterface *Upper.m:()V 1, return')
code("InterfaceCount", "args count", "aconst_null, invokeinterface *Upper.m:()V 2, return")
code("InterfaceZero", "not zero", "aconst_null, invokeinterface *Upper.m:()V 1 1, return")
code("StaticInterfaceCall", None, "invokestatic *Upper.s:()V, return", versions=(52,))
code("StaticInterfaceCall", "constant pool", "invokestatic *Upper.s:()V, return", versions=(51,))
code("SpecialOfStranger", "Bad invokespecial", "aload_0, invokespecial Left.n:()V, return",
     flags=PUBLIC)
code("SpecialOnStranger", "found Left", f"aload_0, invokespecial {OBJECT}.notify:()V, return",
     "(LLeft;)V")
code("DirectDefault", None, "aload_0, invokespecial *Lower.m:()V, return", versions=NEW,
     flags=PUBLIC, of=dict(interfaces=["Lower"]))
code("IndirectDefault", "direct superinterface", "aload_0, invokespecial *Upper.m:()V, return",
     versions=NEW, flags=PUBLIC, of=dict(interfaces=["Lower"]))
code("AbsentTarget", "Nowhere", 'ldc "s", areturn', "()LNowhere;",
     verdict="java.lang.NoClassDefFoundError")
code("AbsentButUnneeded", None, "aload_0, areturn", f"(LNowhere;)L{OBJECT};")

# Returns and arrays.
code("ReturnNothing", "expects a return value", "return", "()I")
code("ReturnSomething", "does not expect", "iconst_0, ireturn")
code("ReturnOtherKind", "Wrong return", "fconst_0, freturn", "()I")
code("ReturnSuperclass", "expected Left", "aload_0, areturn", "(Lother/Base;)LLeft;")
code("ArrayCovariance", None, "aload_0, areturn", "([[LLeft;)[[Lother/Base;")
code("ArrayOfArrays", None, "aload_0, areturn", "([[I)[Ljava/lang/Cloneable;")
code("IntsAsObjects", "found [I", "aload_0, areturn", f"([I)[L{OBJECT};")
code("BytesAsInts", "found [B", "aload_0, areturn", "([B)[I")
code("ArrayAsInterface", "expected Upper", "aload_0, areturn", "([I)LUpper;", versions=NEW)
code("WrongElement", "an array of int", "aload_0, iconst_0, iaload, return", "([F)V")
code("BooleansAsBytes", None, "aload_0, iconst_0, baload, ireturn", "([Z)I")
code("ReferenceFromInts", "array of references", "aload_0, iconst_0, aaload, return", "([I)V")
code("ElementOfNull", None, "aconst_null, iconst_0, aaload, areturn", "()LLeft;")
code("LengthOfString", "expected an array", 'ldc "s", arraylength, return')
code("NewArrayCode", "primitive array type", "iconst_0, newarray 3, return")
code("NewOfArray", "array class", "new [I, return")
code("TooManyLengths", "dimension", "iconst_0, iconst_0, multianewarray [I 2, return")
code("NoLengths", "dimension", "multianewarray [I 0, return")
code("TooManyDimensions", "dimensions", f"iconst_0, anewarray {'[' * 255}I, return")

# Initialisation.
code("UseBeforeInit", "uninitialized", f"new {OBJECT}, areturn", f"()L{OBJECT};")
code("CastBeforeInit", "uninitialized", f"new {OBJECT}, checkcast This, return")
code("InitTwice", "expected an uninitialized", f"new {OBJECT}, dup, {SUPER_CALL}, {SUPER_CALL},"
     "return")
code("InitOfOtherClass", "wrong <init>", f"new Left, {SUPER_CALL}, return")
code("InitReachesLocals", None, f"new {OBJECT}, dup, astore_0, {SUPER_CALL}, aload_0, areturn",
     f"()L{OBJECT};")
code("NewAcrossBranch", None, f"n: new {OBJECT}, iload_0, ifeq a, a: frame int | n?, {SUPER_CALL},"
     "return", "(I)V")
constructor("NoSuperCall", "must call super()", "return")
constructor("SuperCallOnOnePath", "must call super()", f"iload_1, ifeq a, aload_0, {SUPER_CALL},"
            "a: return", "(I)V", versions=OLD)
constructor("FrameDropsThis", "drops uninitialized this", "goto a, a: frame, return", versions=NEW)
constructor("GrandparentCall", "Bad <init>", f"aload_0, {SUPER_CALL}, return",
            of=dict(parent="Left"))
EARLY_STORE = f"aload_0, iconst_0, putfield This.f:I, aload_0, {SUPER_CALL}, return"
constructor("EarlyStore", None, EARLY_STORE, of=dict(fields=[(0, "f", "I")]))
constructor("EarlyStoreElsewhere", "uninitialized this", EARLY_STORE)
constructor("EarlyLoad", "uninitialized this", "aload_0, getfield This.f:I, return",
            of=dict(fields=[(0, "f", "I")]))

# Protected members.
HEIR = dict(parent="other/Base")
code("ProtectedOnOwn", None, "aload_0, getfield other/Base.f:I, ireturn", "(LThis;)I", of=HEIR)
code("ProtectedField", "protected", "aload_0, getfield other/Base.f:I, ireturn", "(LLeft;)I",
     of=HEIR)
code("ProtectedMethod", "protected", "aload_0, invokevirtual other/Base.guarded:()V, return",
     "(LLeft;)V", of=HEIR)
code("ProtectedConstructor", "protected", "new other/Base, invokespecial other/Base.<init>:()V,"
     "return", of=HEIR)
CLONE = f"aload_0, invokevirtual {OBJECT}.clone:()L{OBJECT};, return"
code("CloneOfArray", None, CLONE, "([I)V")
code("CloneOfStranger", "protected", CLONE, "(LLeft;)V")

# Handlers.
CATCH = "catch a b h"
THROWN = "java/lang/Throwable"
code("ThrowString", "expected java.lang.Throwable", 'ldc "s", athrow')
code("CatchString", "not a subclass of Throwable", f"a: nop, b: return, h: frame | {OBJECT},"
     f"return, {CATCH} java/lang/String")
code("RangeInsideOperand", "exception table", f"bipush 0, return, h: frame | {THROWN}, athrow,"
     "catch 1 2 h", verdict=FORMAT)
code("HandlerInsideOperand", "exception table", "a: bipush 0, b: return, catch a b 1",
     verdict=FORMAT)
code("HandlerSeesStore", "float", "a: fconst_0, fstore_0, nop, b: return,"
     f"h: frame int | {THROWN}, iload_0, return, {CATCH}", "(I)V", versions=NEW)
code("HandlerSeesStore", "local variable 0", "a: fconst_0, fstore_0, nop, b: return,"
     f"h: iload_0, return, {CATCH}", "(I)V", versions=OLD)
code("HandlerMissesLastStore", None, "a: fconst_0, fstore_0, b: return,"
     f"h: frame int | {THROWN}, iload_0, return, {CATCH}", "(I)V", versions=NEW)
code("HandlerWithoutStack", "overflow", f"a: nop, b: return, h: return, {CATCH}", stack=0,
     versions=OLD)

# Stack maps.
BRANCH = "iconst_0, ifeq a, a: return"
code("NoFrame", "at branch target 4", BRANCH, versions=(61, 51))
code("NoFrame", None, BRANCH, versions=(50,))
code("FrameLies", "local 0 should be float, but is int", "goto a, a: frame float, return", "(I)V",
     versions=NEW)
code("FrameLiesOnFallThrough", "stack slot 0", "iconst_0, frame | float, return", versions=NEW)
code("FrameDepth", "the stack has 1 slots", "iconst_0, goto a, a: frame, return", versions=NEW)
code("FrameForgets", "local variable 0", "frame top, iload_0, return", "(I)V", versions=NEW)
code("PopOfTop", "unusable", "iconst_0, frame | top, pop, return", versions=NEW)
code("FrameTooLarge", "larger than", "frame long, return", locals=1, versions=NEW, verdict=FORMAT)
code("FrameOfNoNew", "new instruction", "a: return, frame | a?, return", versions=NEW,
     verdict=FORMAT)
for title, complaint, error, entries in [
        ("Same", None, OK, b"\4"), ("Chop", None, OK, b"\372\0\4"),
        ("Extended", None, OK, b"\373\0\4"), ("ChopTooMany", "chops", FORMAT, b"\371\0\4"),
        ("Reserved", "reserved", FORMAT, b"\200"), ("CutShort", "cut short", FORMAT, b"\374\0\4"),
        ("Trailing", "follow", FORMAT, b"\4\0"), ("BadItem", "bad verif", FORMAT, b"\104\11"),
        ("BadClass", "class index", FORMAT, b"\104\7\0\1"),
        ("BadOffset", "offset 2", VERIFY, b"\2")]:
    code(f"Map{title}", complaint, BRANCH, "(J)V", NEW, error, stack_map=u2(1) + entries)

# Merging, and subroutines.
EITHER = "iload_0, ifeq a, aload_1, goto b, a: aload_2, b: areturn"
code("MergeToParent", None, EITHER, "(ILLeft;LRight;)Lother/Base;", OLD)
code("MergeIsNoChild", "found other.Base", EITHER, "(ILLeft;LRight;)LLeft;", OLD)
code("MergeArrays", None, EITHER, "(I[LLeft;[LRight;)[Lother/Base;", OLD)
code("MergeOddArrays", "found java.lang.Object", EITHER, "(I[I[F)[I", OLD)
code("MergeKinds", "Mismatched", "iload_0, ifeq a, iconst_0, goto b, a: fconst_0, b: return",
     "(I)V", OLD)
code("GrowingStack", "stack height", "a: iconst_0, goto a", versions=OLD)
code("LoopChangesLocal", "local variable 0", "a: iload_0, i2f, fstore_0, goto a", "(I)V", OLD)
FINALLY = "jsr s, return, s: astore_0, ret 0"
code("Subroutine", None, FINALLY, versions=(45, 49, 50))
code("Subroutine", "Subroutines are not allowed", FINALLY, versions=(51,))
for title, complaint, text in [
        ("KeepsCallersLocals", None, "iconst_0, istore_1, jsr s, iinc 1 1, fconst_0, fstore_1,"
         "jsr_w s, fload_1, return, s: astore_0, ret 0"),
        ("WritesLocal", "found float", "iconst_0, istore_1, jsr s, iload_1, return,"
         "s: astore_0, fconst_0, fstore_1, ret 0"),
        ("WritesOnOnePath", "local variable 1", "iconst_0, istore_1, jsr s, iload_1, return,"
         "s: astore_0, iconst_0, ifeq r, fconst_0, fstore_1, r: ret 0"),
        ("WritesWhenNested", "found float", "iconst_0, istore_1, jsr s, iload_1, return,"
         "s: astore_0, jsr t, ret 0, t: astore_2, fconst_0, fstore_1, ret 2"),
        ("BreaksLong", "expected long", "lconst_0, lstore_1, jsr s, iconst_0, istore_1, jsr s,"
         "lconst_0, lstore_1, jsr s, lload_1, return, s: astore_0, iconst_0, istore_2, ret 0"),
        ("CalledAtTwoDepths", None, "jsr t, return, t: astore_1, ret 1, h: pop, jsr s, return,"
         "s: astore_0, jsr t, return, catch 0 3 h"),
        ("ReturnsTwoLevels", None, "jsr s, return, s: astore_0, jsr t, t: astore_1, ret 0"),
        ("CalledOften", None, "jsr s," * 500 + "return, s: astore_0, ret 0"),
        ("LeftByJump", None, "a: jsr s, return, s: astore_0, iconst_0, ifeq a, ret 0"),
        ("Recursive", "Recursive", "jsr s, return, s: astore_0, jsr s, ret 0"),
        ("ReturnsTwice", "Illegal return", "jsr s, ret 0, s: astore_0, ret 0"),
        ("HasTwoRets", "Multiple", "jsr s, return, s: astore_0, iconst_0, ifeq r, ret 0, r: ret 0"),
        ("LoadsAddress", "a return address", "jsr s, return, s: astore_0, aload_0, return"),
        ("ReturnsToInt", "expected a return address", "iconst_0, istore_0, ret 0"),
        ("AtEnd", "falls through", "goto a, s: astore_0, ret 0, a: jsr s")]:
    code(f"Subroutine{title}", complaint, text, versions=OLD)


# The format checks.
def shape(name, words, **class_):
    case(name, FORMAT if words else OK, words or "", Class(**class_))


AN_INTERFACE = PUBLIC | INTERFACE | ABSTRACT
shape("FinalAbstract", "modifiers of class", flags=FINAL | ABSTRACT)
shape("ConcreteInterface", "modifiers of class", flags=INTERFACE)
shape("ConcreteOldInterface", None, flags=INTERFACE | SUPER, version=48)
shape("EnumInterface", "modifiers of class", flags=AN_INTERFACE | ENUM)
shape("AnnotationClass", "modifiers of class", flags=ANNOTATION)
shape("InterfaceTwice", "Duplicate interface", interfaces=["Upper", "Lower", "Upper"])
for count in (2, 200):
    names = [f"n{number}" for number in range(count - 1)] + ["n0"]
    shape(f"FieldTwice{count}", "Duplicate field", fields=[(0, name, "I") for name in names])
    shape(f"MethodTwice{count}", "Duplicate method", methods=[Method("return", n) for n in names])
shape("FieldOfTwoTypes", None, fields=[(0, "f", "I"), (0, "f", "J")])
for number, (class_flags, flags) in enumerate([
        (0, PUBLIC | PRIVATE), (0, FINAL | VOLATILE), (AN_INTERFACE, PUBLIC | STATIC),
        (AN_INTERFACE, PUBLIC | STATIC | FINAL | TRANSIENT)]):
    shape(f"FieldFlags{number}", "modifiers of field", flags=class_flags,
          fields=[(flags, "f", "I")])
for number, (class_flags, flags, name, version) in enumerate([
        (0, PRIVATE | PROTECTED, "m", 61), (0, ABSTRACT | FINAL, "m", 61),
        (0, ABSTRACT | STATIC, "m", 61), (0, ABSTRACT | STRICT, "m", 60), (0, STATIC, "<init>", 61),
        (0, BRIDGE, "<init>", 61), (0, NATIVE, "<init>", 61), (0, 0, "<clinit>", 51),
        (AN_INTERFACE, ABSTRACT, "m", 61), (AN_INTERFACE, PUBLIC | SYNCHRONIZED, "m", 61),
        (AN_INTERFACE, PUBLIC, "m", 51)]):
    shape(f"MethodFlags{number}", "modifiers of method", flags=class_flags, version=version,
          methods=[Method(None if flags & (ABSTRACT | NATIVE) else "return", name, flags=flags)])
shape("StrictAbstract", None, methods=[Method(flags=ABSTRACT | STRICT)])
shape("OldInitializer", None, methods=[Method("return", "<clinit>", flags=0)], version=50)
shape("InitializerWithArgument", "signature", methods=[Method("return", "<clinit>", "(I)V")])
shape("ConstructorWithResult", "signature", methods=[Method("return", "<init>", "()I", PUBLIC)])
shape("InterfaceConstructor", "<init>", flags=AN_INTERFACE,
      methods=[Method("return", "<init>", flags=PUBLIC)])
shape("OddNames", None, fields=[(0, "<a b>-ü", "I")], methods=[Method("return", "1 + (2)")])
for number, name in enumerate(["", "a.b", "a;b", "a[b", "a/b"]):
    shape(f"FieldName{number}", "Illegal field name", fields=[(0, name, "I")])
for number, name in enumerate(["", "a.b", "<m>", "a>"]):
    shape(f"MethodName{number}", "Illegal method name", methods=[Method("return", name)])
for number, name in enumerate(["", "a.b", "a;", "a//b", "[", "[V", "[La", "[II", "[" * 256 + "I"]):
    shape(f"ClassName{number}", "Illegal class name", constants=lambda pool, n=name: pool.type(n))
for number, text in enumerate(["", "V", "L;", "La.b;", "II", "(V)V", "(I", "()", "()II"]):
    shape(f"Descriptor{number}", "Illegal signature",
          constants=lambda pool, text=text: pool.name_and_type("n", text))
shape("ReferenceToInitializer", "<clinit>", constants=lambda pool: pool.member("A.<clinit>:()V"))
shape("HandleOfConstructor", "handle", constants=lambda pool: pool.handle(5, "A.<init>:()V"))
shape("NewHandleOfMethod", "handle", constants=lambda pool: pool.handle(8, "A.m:()V"))
shape("InterfaceHandleTooEarly", "handle", version=51,
      constants=lambda pool: pool.handle(6, "*A.m:()V"))


# Attributes that the VM does not use. Entry 1 of the pool is a text, and entry 2 a class.
def attribute(name, body):
    return lambda pool: [pool.attribute(name, body)]


for number, (name, body, is_legal) in enumerate([
        ("Signature", u2(1), True), ("Signature", u2(2), False), ("Signature", u2(1, 1), False),
        ("Deprecated", b"x", False), ("EnclosingMethod", u2(2, 0), True),
        ("EnclosingMethod", u2(2, 1), False), ("Record", u2(0), True), ("Record", u2(1, 1), False),
        ("Exceptions", b"not its place", True), ("Unknown", b"anything", True)]):
    shape(f"ClassAttribute{number}", None if is_legal else name, flags=FINAL,
          attributes=attribute(name, body))
for number, (name, body, is_legal) in enumerate([
        ("Exceptions", u2(1, 2), True), ("Exceptions", u2(1, 1), False),
        ("Exceptions", u2(2, 2), False), ("MethodParameters", b"\1" + u2(1, 0), True),
        ("MethodParameters", b"\1", False)]):
    shape(f"MethodAttribute{number}", None if is_legal else name,
          methods=[Method("return", attributes=attribute(name, body))])
