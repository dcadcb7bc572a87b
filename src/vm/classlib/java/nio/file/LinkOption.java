package java.nio.file;

/** Asks about a symbolic link itself. */
public enum LinkOption implements OpenOption, CopyOption { NOFOLLOW_LINKS }
