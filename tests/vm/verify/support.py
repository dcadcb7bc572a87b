"""What the tests of this folder share."""

import subprocess
from pathlib import Path

from assembler import Class, Method
from harness import BUILD, installed, tool

RTVM = BUILD / "rtvm"
HERE = Path(__file__).parent


def java_base():
    return installed(Path(tool("javac")).resolve().parent.parent / "jmods/java.base.jmod")


def compile_java(folder, *sources):
    subprocess.run([tool("javac"), "--release", "17", "-d", folder, *sources], check=True)


def printing(word):
    return (f'getstatic java/lang/System.out:Ljava/io/PrintStream;, ldc "{word}",'
            "invokevirtual java/io/PrintStream.println:(Ljava/lang/String;)V")


def program(code, *methods):
    return Class([Method(f"{code}, return", "main", "([Ljava/lang/String;)V"), *methods])
