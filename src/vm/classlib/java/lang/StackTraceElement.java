package java.lang;

import java.io.Serializable;

/** One frame of a stack trace. The line is -2 for a native method, and -1 if it is not known. */
public final class StackTraceElement implements Serializable {
    private final String declaringClass;
    private final String methodName;
    private final String fileName;
    private final int lineNumber;

    public StackTraceElement(
            String declaringClass, String methodName, String fileName, int lineNumber) {
        this.declaringClass = declaringClass;
        this.methodName = methodName;
        this.fileName = fileName;
        this.lineNumber = lineNumber;
    }

    public String getClassName() { return declaringClass; }

    public String getMethodName() { return methodName; }

    public String getFileName() { return fileName; }

    public int getLineNumber() { return lineNumber; }

    public boolean isNativeMethod() { return lineNumber == -2; }

    public String toString() {
        return (declaringClass.startsWith("java.") ? "java.base/" : "") + declaringClass + "."
                + methodName + "(" + location() + ")";
    }

    public boolean equals(Object other) {
        return other instanceof StackTraceElement && toString().equals(other.toString());
    }

    public int hashCode() { return toString().hashCode(); }

    private String location() {
        if (isNativeMethod())
            return "Native Method";
        if (fileName == null)
            return "Unknown Source";
        return lineNumber < 0 ? fileName : fileName + ":" + lineNumber;
    }
}
