package java.lang;

/** The verifier rejected a class. */
public class VerifyError extends LinkageError {
    public VerifyError() {}

    public VerifyError(String message) { super(message); }
}
