"""A program meets classes that changed after it was compiled, and gets the errors of `java`."""

import unittest

from vmtest import VmCase, compile_text

# Each case: its classes as the program saw them, as they are at run time, and the use of them.
CASES = [
    ("class A { static void m(int[] a, String s) {} }", "class A {}", "A.m(null, null)"),
    ("class B { static int f; }", "class B { static long f; }", "B.f++"),
    ("class C { static void m() {} }", "class C { void m() {} }", "C.m()"),
    ("class D { void m() {} }", "class D { static void m() {} }", "new D().m()"),
    ("class E { int f; }", "class E { static int f; }", "new E().f++"),
    ("class F { void m() {} }", "class F { private void m() {} }", "new F().m()"),
    ("class G { int f; }", "class G { private int f; }", "new G().f++"),
    ("class H { int f; }", "class H { final int f = 1; }", "new H().f = 2"),
    ("class I {}", "abstract class I {}", "new I()"),
    ("class J { static void m() {} }", "interface J { static void m() {} }", "J.m()"),
    ("class K {} class K2 extends K {}", "interface K {}", "new K2()"),
    ("class L {} class L2 extends L {}", "final class L {}", "new L2()"),
    ("interface M {} class M2 implements M {}", "class M {}", "new M2()"),
    ("interface N { default void m() {} } class N2 implements N {}", "interface N { void m(); }",
     "new N2().m()"),
    ("interface O { void m(); } class O2 implements O { public void m() {} }",
     "class O2 { public void m() {} }", "((O) new O2()).m()"),
    ("class P { void m() {} } class P2 extends P { void m() {} }", "class P { final void m() {} }",
     "new P2()"),
    ("class Q { Q(int i) {} }",
     "class Q0 { Q0(int i) {} } class Q extends Q0 { Q() { super(0); } }", "new Q(1)"),
    ("class R {} class R2 extends R {}", "sealed class R {} final class R3 extends R {}",
     "new R2()"),
    ("class S { void m() {} } class S2 extends S { void m() { super.m(); } }",
     "abstract class S { abstract void m(); }", "new S2().m()"),
    ("class T { static native void m(); }", "", "T.m()"),
    ("class U { static int f = 1 / Integer.parseInt(\"0\"); }", "", "U.f++"),
    ("", "", "U.f++"),
    ("class Absent {}", "", "new Absent()"),
    ("class V { void m() {} }", "class V0 { void m() {} } class V extends V0 {}", "new V().m()"),
    ("class W extends W2 {} class W2 {}", "class W {} class W2 extends W {}", "new W()"),
]

PROGRAM = """
public class Main {
    public static void main(String[] args) {
        %s
    }
}
%s
"""
ATTEMPT = """
try { new Runnable() { public void run() { %s; } }.run(); System.out.println("fine"); }
catch (LinkageError e) { System.out.println(e); }
"""
# The others' messages tell of modules and loaders, or have changed between releases of Java.
SAME_MESSAGE = ("java.lang.NoSuchMethodError", "java.lang.NoClassDefFoundError",
                "java.lang.InstantiationError", "java.lang.UnsatisfiedLinkError")


def comparable(output):
    return [line if line.startswith(SAME_MESSAGE) and "<init>" not in line else line.split(":")[0]
            for line in output.splitlines()]


class Linkage(VmCase):
    def test_changed_classes(self):
        before, after, uses = zip(*CASES)
        old, new = self.dir / "old", self.dir / "new"
        attempts = "".join(ATTEMPT % use for use in uses)
        compile_text(old, "Main", PROGRAM % (attempts, " ".join(before)))
        compile_text(new, "Changed", "\n".join(after))
        (old / "Absent.class").unlink()
        (new / "W.class").unlink()

        expected = comparable(self.java("-cp", "new:old", "Main").stdout)
        self.assertEqual(len(expected), len(CASES))
        self.assertEqual(expected.count("fine"), 1)
        self.assertEqual(comparable(self.rtvm("-cp", "new:old", "Main").stdout), expected)


if __name__ == "__main__":
    unittest.main()
