package java.nio.file;

/** Makes a walk enter linked folders. */
public enum FileVisitOption { FOLLOW_LINKS }
