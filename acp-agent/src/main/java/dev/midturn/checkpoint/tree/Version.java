package dev.midturn.checkpoint.tree;

/**
 * What is at a path at one time.
 *
 * @param mode its permission bits
 * @param id for a file or a link, the first 64 bits of the id that git gives its content; for what
 *     was not read, a number that stays the same when it is moved
 */
public record Version(Kind kind, int mode, long id) {
  public static final Version ABSENT = new Version(Kind.ABSENT, 0, 0);

  /** Its name in git's folder says what it holds. */
  public static final Version GIT_OBJECT = new Version(Kind.GIT_OBJECT, 0444, 0);

  /** Archives store a kind by its {@link #code}. */
  public enum Kind {
    ABSENT('-'),
    FILE('f'),
    LINK('l'),
    FOLDER('d'),
    GIT_OBJECT('g'),
    /** A file that is too large to copy, or cannot be read. */
    UNREAD_FILE('F'),
    /** A folder that a build makes anew, or that cannot be read. */
    UNREAD_FOLDER('D');

    private final char code;

    Kind(char code) {
      this.code = code;
    }

    public char code() {
      return code;
    }
  }

  public static Version file(int mode, long id) {
    return new Version(Kind.FILE, mode, id);
  }

  public static Version link(long id) {
    return new Version(Kind.LINK, 0, id);
  }

  public static Version folder(int mode) {
    return new Version(Kind.FOLDER, mode, 0);
  }

  public boolean isAbsent() {
    return kind == Kind.ABSENT;
  }

  public boolean isFolder() {
    return kind == Kind.FOLDER;
  }

  public boolean isUnread() {
    return kind == Kind.UNREAD_FILE || kind == Kind.UNREAD_FOLDER;
  }

  /** Whether an archive can hold its bytes. */
  public boolean hasContent() {
    return kind == Kind.FILE || kind == Kind.LINK || kind == Kind.GIT_OBJECT;
  }
}
