package java.security;

/** Exists for the signature of defineClass, which loaders call with null. */
public class ProtectionDomain {
    private ProtectionDomain() {}
}
